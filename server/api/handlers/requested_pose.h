#pragma once

#include <vector>

#include "common/animation/sampling.h"
#include "common/ik/solve.h"
#include "common/kinematics/loops.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "server/rigs/snapshot.h"

namespace rigcast::api {

// For a request with `clip` and `joints`: the pose that it asks about, with its loops closed.
template <class Request>
Pose requested_pose(const state::Snapshot& now, const Request& request) {
  const Skeleton& skeleton = now.skeleton();
  Pose pose = request.has_clip() ? skeleton.rest_pose : *now.pose;
  if (request.has_clip()) {
    sample_clip(now.stored.structure->played->named(request.clip().name()),
                wire::read(request.clip().time(), "the clip's time"), pose);
    ik::close_loops(skeleton, *now.stored.pose, pose);
  }
  const Pose before = skeleton.loops.empty() ? Pose() : pose;
  const std::vector<int> given = wire::read_joints(skeleton, request.joints(), pose);
  if (leaves_loops_to_close(skeleton, given)) {
    ik::close_loops_or_fail(skeleton, before, given, pose);
  }
  return pose;
}

}  // namespace rigcast::api
