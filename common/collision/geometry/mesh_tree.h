#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "common/collision/geometry/box_tree.h"
#include "common/collision/geometry/convex.h"
#include "common/collision/geometry/welding.h"

namespace rigcast::collision {

// A mesh as a tree of convex hulls, down to its triangles, in the mesh's own coordinates. Each hull
// is made when it is first asked for. Thread-safe.
class MeshTree {
 public:
  // The mesh must have a triangle.
  explicit MeshTree(const Mesh& mesh);

  [[nodiscard]] const BoxTree& nodes() const { return nodes_; }
  // A hull or, for a leaf, a triangle.
  [[nodiscard]] Convex convex(int node, const Eigen::Affine3d& world_from_mesh) const;

  // Whether it is a closed solid that fills its hull, to a few parts in ten thousand.
  [[nodiscard]] bool is_convex() const { return core_share_ >= kConvexShare; }
  // Its hull, shrunk until it lies wholly inside the solid. Whatever meets that collides, which
  // spares most deep collisions the tree. Nothing for an open mesh, or a ring.
  [[nodiscard]] std::optional<Convex> core(const Eigen::Affine3d& world_from_mesh) const;
  // The share of the hull's size that the core has. 0 if there is none.
  [[nodiscard]] double core_share() const { return core_share_; }

  // Whether a closed shell holds the point. In doubt, as on the surface itself, it does.
  [[nodiscard]] bool contains(const Eigen::Vector3d& point) const;
  [[nodiscard]] bool has_inside() const { return has_inside_; }
  // A point of each shell. A shell that does not cross another surface lies where this does.
  [[nodiscard]] std::vector<Eigen::Vector3d> point_of_each_shell() const;

 private:
  static constexpr double kConvexShare = 0.9997;

  struct Crossings {
    int winding = 0;
    int unoriented = 0;
    bool grazed = false;
  };

  [[nodiscard]] const Hull& hull(int node) const;
  [[nodiscard]] Eigen::Matrix3d corners(int triangle) const;
  [[nodiscard]] Convex shrunk_hull(double share, const Eigen::Affine3d& world_from_mesh) const;
  void find_core();
  void cast_ray(int node, const Eigen::Vector3d& origin, const Eigen::Vector3d& direction,
                Crossings& crossings) const;

  WeldedMesh mesh_;
  BoxTree nodes_;
  bool has_inside_ = false;
  Eigen::Vector3d core_centre_ = Eigen::Vector3d::Zero();
  double core_share_ = 0;

  mutable std::vector<std::atomic<const Hull*>> hulls_;  // For each node. Null until it is made.
  mutable std::mutex mutex_;                             // For the next.
  mutable std::vector<std::unique_ptr<Hull>> made_hulls_;
};

// A mesh with its bounds, which is all that a check needs until something comes near. Thread-safe.
class SolidMesh {
 public:
  explicit SolidMesh(std::shared_ptr<const Mesh> mesh);

  // Empty if it has no triangle.
  [[nodiscard]] const Eigen::AlignedBox3d& box() const { return box_; }
  [[nodiscard]] double radius() const { return radius_; }  // About the box's centre.
  [[nodiscard]] const MeshTree& tree() const;

 private:
  std::shared_ptr<const Mesh> mesh_;
  Eigen::AlignedBox3d box_;
  double radius_ = 0;
  mutable std::mutex mutex_;
  mutable std::optional<MeshTree> tree_;
  mutable std::atomic<bool> has_tree_ = false;
};

}  // namespace rigcast::collision
