#include <cmath>

#include "common/base/error.h"
#include "common/model/speed_limits.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "common/wire/rig.h"

namespace rigcast::wire {
namespace {

template <class Kind>
void read_axis(const Kind& kind, Joint& joint) {
  if (kind.has_axis()) joint.axis = read(kind.axis(), "the axis");
}

Joint read_universal(const v1::Joint::Universal& given) {
  Joint joint{.kind = JointKind::kUniversal,
              .second_axis = read(given.second_axis(), "the second axis"),
              .limits = {read(given.limits()), read(given.second_limits())}};
  read_axis(given, joint);
  return joint;
}

Joint read_planar(const v1::Joint::Planar& given) {
  Joint joint{
      .kind = JointKind::kPlanar,
      .second_axis = read(given.x_axis(), "the x axis"),
      .limits = {read(given.x_limits()), read(given.y_limits()), read(given.turn_limits())}};
  if (given.has_normal()) joint.axis = read(given.normal(), "the normal");
  return joint;
}

template <class Kind>
Joint read_scalar(JointKind kind, const Kind& given, const Range& limits) {
  Joint joint{.kind = kind, .limits = {limits}};
  read_axis(given, joint);
  return joint;
}

Joint read_kind(const v1::Joint& given) {
  switch (given.kind_case()) {
    case v1::Joint::kFixed:
      return {};
    case v1::Joint::kRevolute:
      return read_scalar(JointKind::kRevolute, given.revolute(), read(given.revolute().limits()));
    case v1::Joint::kContinuous:
      return read_scalar(JointKind::kContinuous, given.continuous(), {});
    case v1::Joint::kPrismatic:
      return read_scalar(JointKind::kPrismatic, given.prismatic(),
                         read(given.prismatic().limits()));
    case v1::Joint::kUniversal:
      return read_universal(given.universal());
    case v1::Joint::kPlanar:
      return read_planar(given.planar());
    case v1::Joint::kBall:
      return {.kind = JointKind::kBall, .rotation_limits = read(given.ball().limits())};
    case v1::Joint::kFree:
      return {.kind = JointKind::kFree, .rotation_limits = read(given.free().limits())};
    case v1::Joint::kCharacter:
      return {.kind = JointKind::kCharacter, .rotation_limits = read(given.character().limits())};
    case v1::Joint::KIND_NOT_SET:
      break;
  }
  refuse("a joint needs a kind, such as revolute {{}}");
}

// A rig is written before it is validated, on its way to and from the importer. So a limit that
// makes no sense, such as NaN, is written too, and does not arrive as no limit.
bool is_bounded(const Range& range) {
  return range.lower != -kUnbounded || range.upper != kUnbounded;
}

void write_range(const Range& range, v1::Range& out) {
  if (range.lower != -kUnbounded) out.set_lower(range.lower);
  if (range.upper != kUnbounded) out.set_upper(range.upper);
}

template <class Kind>
void write_first_axis(const Joint& joint, Kind& out) {
  write(joint.axis, *out.mutable_axis());
  if (is_bounded(joint.limits[0])) write_range(joint.limits[0], *out.mutable_limits());
}

void write_universal(const Joint& joint, v1::Joint::Universal& out) {
  write_first_axis(joint, out);
  if (!joint.second_axis.isZero(0)) write(joint.second_axis, *out.mutable_second_axis());
  if (is_bounded(joint.limits[1])) write_range(joint.limits[1], *out.mutable_second_limits());
}

void write_planar(const Joint& joint, v1::Joint::Planar& out) {
  write(joint.axis, *out.mutable_normal());
  if (!joint.second_axis.isZero(0)) write(joint.second_axis, *out.mutable_x_axis());
  if (is_bounded(joint.limits[0])) write_range(joint.limits[0], *out.mutable_x_limits());
  if (is_bounded(joint.limits[1])) write_range(joint.limits[1], *out.mutable_y_limits());
  if (is_bounded(joint.limits[2])) write_range(joint.limits[2], *out.mutable_turn_limits());
}

template <class Kind>
void write_rotation_limits(const RotationLimits& limits, Kind& out) {
  constexpr double kRoundedPi = 3.15;  // The most that is valid.
  const bool swing_limited =
      !(limits.swing_rad >= std::numbers::pi && limits.swing_rad <= kRoundedPi);
  if (!swing_limited && !is_bounded(limits.twist_rad)) return;
  v1::RotationLimits& written = *out.mutable_limits();
  write(limits.twist_axis, *written.mutable_twist_axis());
  if (swing_limited) written.set_swing(limits.swing_rad);
  if (is_bounded(limits.twist_rad)) write_range(limits.twist_rad, *written.mutable_twist());
}

void write_kind(const Joint& joint, v1::Joint& out) {
  switch (joint.kind) {
    case JointKind::kFixed:
      out.mutable_fixed();
      return;
    case JointKind::kRevolute:
      return write_first_axis(joint, *out.mutable_revolute());
    case JointKind::kContinuous:
      return write(joint.axis, *out.mutable_continuous()->mutable_axis());
    case JointKind::kPrismatic:
      return write_first_axis(joint, *out.mutable_prismatic());
    case JointKind::kUniversal:
      return write_universal(joint, *out.mutable_universal());
    case JointKind::kPlanar:
      return write_planar(joint, *out.mutable_planar());
    case JointKind::kBall:
      return write_rotation_limits(joint.rotation_limits, *out.mutable_ball());
    case JointKind::kFree:
      return write_rotation_limits(joint.rotation_limits, *out.mutable_free());
    case JointKind::kCharacter:
      return write_rotation_limits(joint.rotation_limits, *out.mutable_character());
  }
}

}  // namespace

Range read(const v1::Range& range) {
  return {range.has_lower() ? range.lower() : -kUnbounded,
          range.has_upper() ? range.upper() : kUnbounded};
}

RotationLimits read(const v1::RotationLimits& limits) {
  RotationLimits result{.twist_rad = read(limits.twist())};
  if (limits.has_twist_axis()) result.twist_axis = read(limits.twist_axis(), "the twist axis");
  if (limits.has_swing()) result.swing_rad = limits.swing();
  return result;
}

Joint read(const v1::Joint& joint) {
  Joint result = read_kind(joint);
  result.name = joint.name();
  result.motion_root = joint.motion_root();
  result.passive = joint.passive();
  set_max_speed(result, joint.max_speed());
  set_max_slide_speed(result, joint.max_slide_speed());
  if (joint.has_mimic()) {
    const v1::Mimic& mimic = joint.mimic();
    result.mimic = {mimic.leader(), mimic.has_multiplier() ? mimic.multiplier() : 1,
                    mimic.offset()};
  }
  if (joint.has_rest()) {
    result.rest = neutral_values(result.kind);
    if (result.kind == JointKind::kCharacter) {
      result.rest.resize(result.rest.size() + joint.rest().weights_size());
    }
    read_values(result, joint.rest(), result.rest);
  }
  return result;
}

void write(const Joint& joint, v1::Joint& out) {
  out.set_name(joint.name);
  out.set_motion_root(joint.motion_root);
  out.set_passive(joint.passive);
  out.set_max_speed(max_speed(joint));
  out.set_max_slide_speed(max_slide_speed(joint));
  write_kind(joint, out);
  if (joint.mimic) {
    out.mutable_mimic()->set_leader(joint.mimic->leader);
    out.mutable_mimic()->set_multiplier(joint.mimic->multiplier);
    out.mutable_mimic()->set_offset(joint.mimic->offset);
  }
  if (!joint.rest.empty()) write_values(joint, joint.rest, *out.mutable_rest());
}

}  // namespace rigcast::wire
