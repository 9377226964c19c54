#include "common/humanoid/body/figure.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/kinematics/fk.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {

LimbNodes limb_of(const BoneMap& map, const LimbParts& parts, Side side) {
  return {map[{parts.upper, side}], map[{parts.middle, side}], map[{parts.end, side}]};
}

void set_limb(BoneMap& map, const LimbParts& parts, Side side, const LimbNodes& limb) {
  map[{parts.upper, side}] = limb.upper;
  map[{parts.middle, side}] = limb.middle;
  map[{parts.end, side}] = limb.end;
}

Figure::Figure(const Skeleton& skeleton, Pose pose) : skeleton_(&skeleton), pose_(std::move(pose)) {
  forward_kinematics(skeleton, pose_, world_from_node_);
}

std::vector<int> Figure::children(int node) const {
  std::vector<int> found;
  for (int child = node + 1; child < subtree_end(node); child = subtree_end(child)) {
    found.push_back(child);
  }
  return found;
}

bool Figure::holds(int ancestor, int node) const {
  return ancestor < 0 || (node >= ancestor && node < subtree_end(ancestor));
}

int Figure::common_ancestor(int node, int other) const {
  while (!holds(node, other)) node = parent(node);
  return node;
}

std::vector<int> Figure::path(int ancestor, int node) const {
  std::vector<int> nodes;
  for (; node > ancestor; node = parent(node)) nodes.push_back(node);
  std::ranges::reverse(nodes);
  return nodes;
}

const SkeletonJoint* Figure::turning_joint(int node) const {
  const int index = skeleton_->nodes[node].joint;
  if (index < 0) return nullptr;
  const SkeletonJoint& joint = skeleton_->joints[index];
  const bool is_stiff = joint.kind == JointKind::kFixed || joint.kind == JointKind::kPrismatic;
  return is_stiff ? nullptr : &joint;
}

std::optional<Eigen::Vector3d> Figure::hinge_axis(int node) const {
  const SkeletonJoint* joint = turning_joint(node);
  if (joint == nullptr || !is_scalar(joint->kind)) return std::nullopt;
  const Eigen::Matrix3d axes = orthogonal_part(frame(node).linear());
  return axes.determinant() * (axes * joint->axis);
}

Eigen::Vector3d Figure::centre(const BoneMap& map, Part part) const {
  return (place(map[{part, Side::kLeft}]) + place(map[{part, Side::kRight}])) / 2;
}

double angle_between_rad(const Eigen::Vector3d& a, const Eigen::Vector3d& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

}  // namespace rigcast::humanoid
