#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "common/humanoid/body/bone_map.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::humanoid {

// The three nodes of an arm or a leg.
struct LimbNodes {
  int upper = -1;
  int middle = -1;
  int end = -1;
};

LimbNodes limb_of(const BoneMap& map, const LimbParts& parts, Side side);
void set_limb(BoneMap& map, const LimbParts& parts, Side side, const LimbNodes& limb);

// A skeleton in one pose, with the questions that recognition asks of it. Node -1 is the world.
class Figure {
 public:
  // The skeleton must outlive it.
  Figure(const Skeleton& skeleton, Pose pose);

  [[nodiscard]] const Skeleton& skeleton() const { return *skeleton_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] int size() const { return static_cast<int>(skeleton_->nodes.size()); }
  [[nodiscard]] const std::string& name(int node) const { return skeleton_->nodes[node].name; }

  [[nodiscard]] int parent(int node) const { return skeleton_->nodes[node].parent; }
  [[nodiscard]] int subtree_end(int node) const { return skeleton_->nodes[node].subtree_end; }
  [[nodiscard]] std::vector<int> children(int node) const;
  // Whether `node` is `ancestor` or lies below it.
  [[nodiscard]] bool holds(int ancestor, int node) const;
  [[nodiscard]] int common_ancestor(int node, int other) const;
  // The nodes below `ancestor` down to `node`, which must lie below it.
  [[nodiscard]] std::vector<int> path(int ancestor, int node) const;

  // Null if the node has no joint that can turn it.
  [[nodiscard]] const SkeletonJoint* turning_joint(int node) const;
  [[nodiscard]] bool turns(int node) const { return turning_joint(node) != nullptr; }
  // In the world, for a node whose joint has a single axis.
  [[nodiscard]] std::optional<Eigen::Vector3d> hinge_axis(int node) const;

  [[nodiscard]] const Eigen::Affine3d& frame(int node) const { return world_from_node_[node]; }
  [[nodiscard]] Eigen::Vector3d place(int node) const { return frame(node).translation(); }
  [[nodiscard]] Eigen::Vector3d offset(int from, int to) const { return place(to) - place(from); }
  [[nodiscard]] double distance(int from, int to) const { return offset(from, to).norm(); }
  [[nodiscard]] double length(const LimbNodes& limb) const {
    return distance(limb.upper, limb.middle) + distance(limb.middle, limb.end);
  }
  // Halfway between the left and the right bone of a part.
  [[nodiscard]] Eigen::Vector3d centre(const BoneMap& map, Part part) const;

 private:
  const Skeleton* skeleton_;
  Pose pose_;
  std::vector<Eigen::Affine3d> world_from_node_;
};

double angle_between_rad(const Eigen::Vector3d& a, const Eigen::Vector3d& b);

// The part of `vector` that is square to a unit axis.
inline Eigen::Vector3d across(const Eigen::Vector3d& vector, const Eigen::Vector3d& unit_axis) {
  return vector - vector.dot(unit_axis) * unit_axis;
}

}  // namespace rigcast::humanoid
