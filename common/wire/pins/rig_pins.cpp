#include "common/wire/pins/rig_pins.h"

#include <algorithm>
#include <cmath>

#include "common/animation/blending.h"
#include "common/animation/pinning/solve_pins.h"
#include "common/animation/sampling.h"
#include "common/wire/geometry.h"

namespace rigcast::wire {

std::optional<ClipPin> as_clip_pin(const v1::Pin& pin) {
  const v1::PoseGoal& pose = pin.goal().pose();
  if (pin.yielding() || !pin.goal().has_pose() || pose.has_position_slack() ||
      pose.has_rotation_slack())
    return std::nullopt;
  ClipPin held{.node = pin.goal().node(),
               .reference = pin.goal().relative_to(),
               .point_in_node = read(pose.point(), "point")};
  if (pose.has_position()) held.position = read(pose.position(), "position");
  if (pose.has_rotation()) held.rotation = read(pose.rotation(), "rotation");
  return held;
}

bool rig_pins_change(const Skeleton& skeleton, const v1::PinList& pins,
                     const SkeletonClip& played) {
  constexpr int kSamples = 64;
  constexpr double kUnseenShare = 2e-3;  // Of the rig's size, and in radians.
  if (pins.pins().empty()) return false;
  const Range span_s = clip_span_s(played);
  Pose pose = skeleton.rest_pose;
  const auto moves = [&](const v1::Pin& pin) {
    const std::optional<ClipPin> held = as_clip_pin(pin);
    if (!held) return true;
    const ClipPin found = pin_as_posed(skeleton, pose, *held);
    return (held->position &&
            (*held->position - *found.position).norm() > kUnseenShare * skeleton.size) ||
           (held->rotation && held->rotation->angularDistance(*found.rotation) > kUnseenShare);
  };
  for (int sample = 0; sample <= kSamples; ++sample) {
    sample_clip(played, std::lerp(span_s.lower, span_s.upper, 1.0 * sample / kSamples), pose);
    if (std::any_of(pins.pins().begin(), pins.pins().end(), moves)) return true;
  }
  return false;
}

}  // namespace rigcast::wire
