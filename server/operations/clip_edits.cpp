#include "server/operations/clip_edits.h"

#include <algorithm>

#include "common/animation/pinning/pin_edits.h"
#include "common/animation/pinning/solve_pins.h"
#include "common/base/error.h"
#include "common/model/validate.h"
#include "common/wire/geometry.h"
#include "common/wire/mesh/shape_keys.h"
#include "common/wire/pins/rig_pins.h"
#include "common/wire/rig.h"

namespace rigcast::state {
namespace {

template <class Message>
JointNames read_keyed_joints(const Skeleton& skeleton, const Message& message) {
  JointNames joints(message.joints().begin(), message.joints().end());
  require_keyable(skeleton, joints);
  return joints;
}

double read_time(double time_s) { return wire::read(time_s, "a time"); }

std::vector<double> read_rising_times(const google::protobuf::RepeatedField<double>& given) {
  std::vector<double> times_s(given.begin(), given.end());
  require_finite(times_s, "a time");
  std::ranges::sort(times_s);
  return times_s;
}

// Pins go along only where the keys of all the joints do.
void retime(Motion& motion, std::span<const double> times_s, double shift_s,
            const JointNames& joints, const std::function<void()>& change) {
  joints.empty() ? retime_with_pins(motion, times_s, shift_s, change) : change();
}

// Each of these returns its line for the history.
std::string edit_keys(const v1::ClipEdit::Trim& edit, Motion& motion) {
  const Range span_s = time_span_s(motion);
  const Range kept_s{edit.has_start() ? read_time(edit.start()) : span_s.lower,
                     edit.has_end() ? read_time(edit.end()) : span_s.upper};
  trim(motion, kept_s, edit.keep_times() ? 0 : -std::max(kept_s.lower, span_s.lower));
  return "trim";
}

std::vector<ClipPin> pins_to_hold(const Snapshot& now) {
  std::vector<ClipPin> held;
  for (const v1::Pin& pin : now.pins->pins()) {
    if (const std::optional<ClipPin> usable = wire::as_clip_pin(pin)) held.push_back(*usable);
  }
  return held;
}

std::string edit_keys(const v1::ClipEdit::SetKeys& edit, const Snapshot& now,
                      deform::SolverCache& solvers, Motion& motion) {
  std::optional<Interpolation> interpolation;
  if (edit.interpolation() != v1::INTERPOLATION_UNSPECIFIED)
    interpolation = wire::read(edit.interpolation());
  const double time_s = read_time(edit.time());
  const JointNames joints = read_keyed_joints(now.skeleton(), edit);
  for (const deform::Deformable& mesh : deform::deformables(now.skeleton())) {
    if (!joints.empty() && !joints.contains(*mesh.name)) continue;
    wire::key_shape(motion, mesh, wire::deformation_in(*now.deformations, mesh), time_s,
                    interpolation, solvers);
  }
  set_keys(motion, now.skeleton(), *now.pose, time_s, joints, interpolation);
  if (edit.hold_pins())
    hold_pins_at_key(motion, now.skeleton(), *now.pose, time_s, pins_to_hold(now));
  return fmt::format("key {:g} s", edit.time());
}

std::string edit_keys(const v1::ClipEdit::MoveKeys& edit, const Snapshot& now, Motion& motion) {
  const double time_s = read_time(edit.time());
  const double new_time_s = read_time(edit.new_time());
  const JointNames joints = read_keyed_joints(now.skeleton(), edit);
  retime(motion, std::array{time_s}, new_time_s - time_s, joints,
         [&] { move_keys(motion, time_s, new_time_s, joints); });
  return fmt::format("move keys to {:g} s", edit.new_time());
}

std::string edit_keys(const v1::ClipEdit::DeleteKeys& edit, const Snapshot& now, Motion& motion) {
  const JointNames joints = read_keyed_joints(now.skeleton(), edit);
  const Range span_s{read_time(edit.time()), read_time(edit.has_end() ? edit.end() : edit.time())};
  const std::vector<double> others_s = read_rising_times(edit.other_times());
  // A deleted key is gone, and so holds no pin, without being listed.
  retime(motion, {}, 0, joints, [&] {
    delete_keys(motion, span_s, joints);
    if (!others_s.empty()) delete_keys_at(motion, others_s, joints);
  });
  return "delete keys";
}

void paste_with_pins(const Skeleton& skeleton, const Motion& keys, Motion& motion) {
  validate(keys);
  paste_keys(motion, keys);
  carry_pins_to_keys(motion, skeleton, key_times_s(keys, {}));
}

std::string edit_keys(const v1::ClipEdit::ShiftKeys& edit, const Snapshot& now, Motion& motion) {
  const std::vector<double> times_s = read_rising_times(edit.times());
  const JointNames joints = read_keyed_joints(now.skeleton(), edit);
  if (edit.copy()) {
    paste_with_pins(now.skeleton(), copy_keys(motion, times_s, read_time(edit.shift()), joints),
                    motion);
  } else {
    const double shift_s = read_time(edit.shift());
    retime(motion, times_s, shift_s, joints, [&] { move_keys(motion, times_s, shift_s, joints); });
  }
  return fmt::format("{} keys by {:g} s", edit.copy() ? "copy" : "move", edit.shift());
}

// A pin with no target holds its node where the keys, as edited so far, have it.
std::string edit_pins(const v1::ClipEdit::SetPin& edit, const Skeleton& skeleton, Motion& motion) {
  ClipPin pin = wire::read(edit.pin());
  if (!pin.position && !pin.rotation) {
    pin.position = Eigen::Vector3d::Zero();
    if (!edit.position_only()) pin.rotation = Eigen::Quaterniond::Identity();
    pin = pin_as_posed(skeleton, keyed_pose(skeleton, motion, read_time(pin.span_s.lower)), pin);
  }
  set_pin(motion, pin);
  return "pin " + pin.node;
}

}  // namespace

std::string apply_clip_edit(const v1::ClipEdit& edit, const Snapshot& now,
                            deform::SolverCache& solvers, std::string& name, Motion& motion) {
  switch (edit.action_case()) {
    case v1::ClipEdit::kRename:
      name = edit.rename();
      return "rename to " + name;
    case v1::ClipEdit::kTrim:
      return edit_keys(edit.trim(), motion);
    case v1::ClipEdit::kSetKeys:
      return edit_keys(edit.set_keys(), now, solvers, motion);
    case v1::ClipEdit::kMoveKeys:
      return edit_keys(edit.move_keys(), now, motion);
    case v1::ClipEdit::kDeleteKeys:
      return edit_keys(edit.delete_keys(), now, motion);
    case v1::ClipEdit::kShiftKeys:
      return edit_keys(edit.shift_keys(), now, motion);
    case v1::ClipEdit::kPasteKeys:
      paste_with_pins(now.skeleton(), wire::read(edit.paste_keys()), motion);
      return "paste keys";
    case v1::ClipEdit::kSetInterpolation:
      set_interpolation(motion, wire::read(edit.set_interpolation().interpolation()),
                        read_keyed_joints(now.skeleton(), edit.set_interpolation()));
      return "change the interpolation";
    case v1::ClipEdit::kSetPin:
      return edit_pins(edit.set_pin(), now.skeleton(), motion);
    case v1::ClipEdit::kRemovePin:
      remove_pin(motion, edit.remove_pin());
      return "unpin " + edit.remove_pin();
    case v1::ClipEdit::ACTION_NOT_SET:
      break;
  }
  refuse("an edit needs an action, such as set_keys");
}

}  // namespace rigcast::state
