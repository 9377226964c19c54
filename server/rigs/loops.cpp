#include "server/rigs/loops.h"

#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/travel.h"

namespace rigcast::state {
namespace {

// The pose comes from a file or an earlier structure, and the linkage may be unable to take it. It
// then goes back toward rest until it can.
Pose nearest_closed_pose(const Skeleton& skeleton, const Pose& given) {
  constexpr int kSteps = 16;
  const Pose rest = closed_rest_pose(skeleton);
  Pose pose = given;
  for (int step = kSteps; step >= 0; --step) {
    for (const SkeletonLoop& loop : skeleton.loops) {
      for (const int joint : loop.joints) {
        blend_joint(skeleton.joints[joint], rest, given, static_cast<double>(step) / kSteps, pose);
      }
    }
    if (ik::close_loops(skeleton, rest, pose).empty()) break;
  }
  return pose;
}

}  // namespace

Pose closed_rest_pose(const Skeleton& skeleton) {
  Pose pose = skeleton.rest_pose;
  const std::vector<int> open = ik::close_loops(skeleton, skeleton.rest_pose, pose);
  if (open.empty()) return pose;
  const SkeletonLoop& loop = skeleton.loops[open.front()];
  refuse("loop '{}' cannot close at rest: {}; check its points, and which joints are passive",
         loop.name, describe_gap(skeleton, pose, loop));
}

Contents with_closed_loops(const Contents& before, Contents after) {
  if (!after.structure || after.skeleton().loops.empty()) return after;
  const Skeleton& skeleton = after.skeleton();
  Pose pose = *after.pose;
  if (after.structure != before.structure) {
    pose = nearest_closed_pose(skeleton, pose);
  } else if (!ik::close_loops(skeleton, *before.pose, pose).empty()) {
    require_closed_loops(skeleton, pose);
  }
  return pose == *after.pose ? after : with_pose(std::move(after), std::move(pose));
}

}  // namespace rigcast::state
