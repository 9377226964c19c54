#pragma once

#include <cmath>
#include <cstdlib>
#include <vector>

#include "common/animation/sampling.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::fuzz {

inline void require(bool promise) {
  if (!promise) std::abort();
}

// Holds a skeleton to what compile() promises, and uses it as the server would.
inline void exercise(const Skeleton& skeleton) {
  const int count = static_cast<int>(skeleton.nodes.size());
  for (int i = 0; i < count; ++i) {
    const SkeletonNode& node = skeleton.nodes[i];
    require(node.parent < i && i < node.subtree_end && node.subtree_end <= count);
    require(skeleton.node_index.find(node.name) == i);
  }
  for (const SkeletonJoint& joint : skeleton.joints) {
    require(joint.offset >= 0 && joint.offset + joint.width <= std::ssize(skeleton.rest_pose));
    require(joint.leader < 0 || skeleton.joints.at(joint.leader).width == 1);
  }
  require(std::isfinite(skeleton.size) && skeleton.size > 0);

  std::vector<Eigen::Affine3d> world_from_node;
  forward_kinematics(skeleton, skeleton.rest_pose, world_from_node);
  for (const Eigen::Affine3d& transform : world_from_node) require(transform.matrix().allFinite());
  for (const SkeletonClip& clip : skeleton.clips) {
    for (const double time_s : {-1.0, 0.013, 0.5, 1e9}) {
      Pose pose = skeleton.rest_pose;
      sample_clip(clip, time_s, pose);
      for (const double number : pose) require(std::isfinite(number));
      forward_kinematics(skeleton, pose, world_from_node);
    }
  }
}

}  // namespace rigcast::fuzz
