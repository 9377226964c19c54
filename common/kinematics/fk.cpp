#include "kinematics/fk.h"

#include <cmath>

#include "kinematics/joint_motion.h"
#include "model/error.h"

namespace rigcast {

Eigen::Affine3d parent_from_node(const Skeleton& skeleton, std::span<const double> pose, int node) {
  const int joint = skeleton.nodes[node].joint;
  if (joint < 0) return skeleton.parent_from_joint[node];
  return skeleton.parent_from_joint[node] * joint_motion(skeleton.joints[joint], pose);
}

void forward_kinematics(const Skeleton& skeleton, std::span<const double> pose,
                        std::vector<Eigen::Affine3d>& world_from_node) {
  world_from_node.resize(skeleton.nodes.size());
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    const int parent = skeleton.nodes[node].parent;
    const Eigen::Affine3d local = parent_from_node(skeleton, pose, node);
    world_from_node[node] = parent < 0 ? local : world_from_node[parent] * local;
  }
}

Eigen::Affine3d world_from_node(const Skeleton& skeleton, std::span<const double> pose, int node) {
  Eigen::Affine3d ancestor_from_node = Eigen::Affine3d::Identity();
  for (; node >= 0; node = skeleton.nodes[node].parent) {
    ancestor_from_node = parent_from_node(skeleton, pose, node) * ancestor_from_node;
  }
  return ancestor_from_node;
}

Eigen::Affine3d node_from_world(const Skeleton& skeleton, int node,
                                const Eigen::Affine3d& world_from_node) {
  // The volume is judged against the axes' lengths, so that a tiny node is not taken for a flat
  // one.
  const Eigen::Matrix3d linear = world_from_node.linear();
  if (!(std::abs(linear.determinant()) > 1e-12 * linear.colwise().norm().prod())) {
    refuse("node '{}' is scaled flat, so nothing can be given in its coordinates",
           skeleton.nodes[node].name);
  }
  return world_from_node.inverse();
}

}  // namespace rigcast
