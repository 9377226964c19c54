#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/collision/geometry/box_tree.h"
#include "common/collision/geometry/solid.h"
#include "common/collision/kernels.h"
#include "common/collision/pair_rule.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::collision {

// Up to this many pairs are tried one by one. Beyond it, trees of boxes find those that are near.
inline constexpr std::size_t kMaxListedPairs = 8192;

// A rigid body: a node whose joint can move, with all that is fixed to it. Link 0 is the world.
struct Link {
  int parent = -1;
  int node = -1;  // The link's frame is this node's.
  const SkeletonJoint* joint = nullptr;
  Eigen::Affine3d parent_from_joint = Eigen::Affine3d::Identity();
  Range stretch = {1, 1};  // Of that transform.

  int first_solid = 0;
  int end_solid = 0;
  BoxTree tree;                                      // Over those solids.
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();  // Of a sphere around them.
  double radius = 0;
};

// The least and the most by which a joint's own motion lengthens any vector.
Range joint_stretch(const SkeletonJoint& joint, std::span<const double> pose);

// A solid on its link.
struct Fixture {
  Solid solid;
  int link = 0;
  int node = -1;    // -1 for an obstacle.
  OrientedBox box;  // Only on link 0.
};

// A rig's shapes, compiled for queries. A mesh's tree and hulls are made when something first comes
// near it. Threads share it.
class Model {
 public:
  // The skeleton must outlive it.
  explicit Model(const Skeleton& skeleton);

  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
  [[nodiscard]] std::span<const Link> links() const { return links_; }           // Parents first.
  [[nodiscard]] std::span<const Fixture> fixtures() const { return fixtures_; }  // By link.
  [[nodiscard]] int first_moving() const { return links_.front().end_solid; }
  [[nodiscard]] const PairRule& rule() const { return *rule_; }

  // The links, and the spheres of the solids that move, as the kernels take them.
  [[nodiscard]] std::span<const KernelLink> kernel_links() const { return kernel_links_; }
  [[nodiscard]] std::span<const Eigen::Vector4d> spheres_in_links() const {
    return spheres_in_links_;
  }

  // For each solid that moves, a bit for each fixed one that it is checked against. Empty if there
  // are more of those than kMaxPackedBoxes.
  [[nodiscard]] std::span<const std::uint64_t> fixed_masks() const { return fixed_masks_; }
  // Every checked pair of which both move, unless there are too many to list.
  [[nodiscard]] bool lists_pairs() const { return lists_pairs_; }
  [[nodiscard]] std::span<const Pair> moving_pairs() const { return moving_pairs_; }

  // The radius of the largest solid that moves. Small gaps are measured against it.
  [[nodiscard]] double length_scale() const { return length_scale_; }

  // What is not checked, or not as it is drawn.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<int>& missing_nodes() const { return missing_nodes_; }
  // Whether a pose that it calls free may collide after all. The warnings say why.
  [[nodiscard]] bool is_incomplete() const { return is_incomplete_; }

 private:
  struct Anchor {
    int link = 0;
    Eigen::Affine3d link_from_node = Eigen::Affine3d::Identity();
  };

  std::vector<Anchor> add_links(const std::vector<bool>& is_solid);
  void bound_links();
  void lay_out_for_kernels();
  void list_pairs();

  const Skeleton& skeleton_;
  std::optional<PairRule> rule_;
  std::deque<SolidMesh> meshes_;
  std::vector<Link> links_;
  std::vector<Fixture> fixtures_;
  bool lists_pairs_ = false;
  std::vector<KernelLink> kernel_links_;
  std::vector<Eigen::Vector4d> spheres_in_links_;
  std::vector<std::uint64_t> fixed_masks_;
  std::vector<Pair> moving_pairs_;
  double length_scale_ = 0;
  std::vector<std::string> warnings_;
  std::vector<int> missing_nodes_;
  bool is_incomplete_ = false;
};

}  // namespace rigcast::collision
