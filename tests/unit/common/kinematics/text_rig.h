#pragma once

#include <string>

#include "common/kinematics/fk.h"
#include "common/wire/rig_text.h"

namespace rigcast {

inline Skeleton compile_text(std::string_view text) { return compile(wire::parse_rig_text(text)); }

inline const SkeletonJoint& joint_named(const Skeleton& skeleton, const std::string& name) {
  return skeleton.joints[skeleton.joint_index.at(name)];
}

inline Eigen::Affine3d frame_of(const Skeleton& skeleton, const Pose& pose,
                                const std::string& node) {
  return world_from_node(skeleton, pose, skeleton.node_index.at(node));
}

inline double distance_from(const Skeleton& skeleton, const Pose& pose, const std::string& node,
                            const Eigen::Vector3d& position) {
  return (frame_of(skeleton, pose, node).translation() - position).norm();
}

}  // namespace rigcast
