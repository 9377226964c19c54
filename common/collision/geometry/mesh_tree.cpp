#include "common/collision/geometry/mesh_tree.h"

#include <algorithm>
#include <utility>

#include "common/collision/geometry/gjk.h"

namespace rigcast::collision {
namespace {

// A ray that passes this near an edge, as a share of the triangle, may be counted twice or never.
constexpr double kGrazingShare = 1e-9;
constexpr double kLeastCoreShare = 0.2;

bool ray_meets(const Eigen::AlignedBox3d& box, const Eigen::Vector3d& origin,
               const Eigen::Vector3d& direction) {
  const Eigen::Array3d to_min = (box.min() - origin).array() / direction.array();
  const Eigen::Array3d to_max = (box.max() - origin).array() / direction.array();
  const double enters = std::max(to_min.min(to_max).maxCoeff(), 0.0);
  return enters <= to_min.max(to_max).minCoeff() * (1 + kGrazingShare);
}

}  // namespace

MeshTree::MeshTree(const Mesh& mesh) : mesh_(weld(mesh)) {
  std::vector<Eigen::AlignedBox3d> boxes;
  boxes.reserve(mesh_.triangles.size());
  for (int triangle = 0; triangle < std::ssize(mesh_.triangles); ++triangle) {
    const Eigen::Matrix3d points = corners(triangle);
    boxes.emplace_back(points.rowwise().minCoeff(), points.rowwise().maxCoeff());
  }
  nodes_.build(boxes);
  hulls_ = std::vector<std::atomic<const Hull*>>(nodes_.size());
  has_inside_ = std::ranges::any_of(mesh_.shell_of_triangle,
                                    [](Shell shell) { return shell != Shell::kOpen; });
  if (has_inside_) find_core();
}

Eigen::Matrix3d MeshTree::corners(int triangle) const {
  const auto& [a, b, c] = mesh_.triangles[triangle];
  return (Eigen::Matrix3d() << mesh_.vertices[a], mesh_.vertices[b], mesh_.vertices[c]).finished();
}

Convex MeshTree::convex(int node, const Eigen::Affine3d& world_from_mesh) const {
  if (!nodes_.is_leaf(node)) {
    return {.kind = Convex::Kind::kHull, .frame = world_from_mesh, .hull = &hull(node)};
  }
  Convex triangle{.kind = Convex::Kind::kTriangle, .frame = world_from_mesh};
  triangle.frame.linear() = world_from_mesh.linear() * corners(nodes_.items(node).front());
  return triangle;
}

const Hull& MeshTree::hull(int node) const {
  if (const Hull* made = hulls_[node].load(std::memory_order_acquire)) return *made;
  const std::lock_guard lock(mutex_);
  if (const Hull* made = hulls_[node].load(std::memory_order_relaxed)) return *made;
  std::vector<int> vertices;
  for (const int triangle : nodes_.items(node)) {
    vertices.insert(vertices.end(), mesh_.triangles[triangle].begin(),
                    mesh_.triangles[triangle].end());
  }
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  std::vector<Eigen::Vector3d> points;
  points.reserve(vertices.size());
  for (const int vertex : vertices) points.push_back(mesh_.vertices[vertex]);
  const Hull& made = *made_hulls_.emplace_back(std::make_unique<Hull>(std::move(points)));
  hulls_[node].store(&made, std::memory_order_release);
  return made;
}

Convex MeshTree::shrunk_hull(double share, const Eigen::Affine3d& world_from_mesh) const {
  Convex shrunk{.kind = Convex::Kind::kHull, .frame = world_from_mesh, .hull = &hull(0)};
  shrunk.frame.translate((1 - share) * core_centre_).scale(share);
  return shrunk;
}

std::optional<Convex> MeshTree::core(const Eigen::Affine3d& world_from_mesh) const {
  if (core_share_ == 0) return std::nullopt;
  return shrunk_hull(core_share_, world_from_mesh);
}

// A convex set that meets no triangle, and has one point inside, is inside as a whole.
void MeshTree::find_core() {
  constexpr double kShrinkingFactor = 1.5;
  for (const Eigen::Vector3d& point : hull(0).points()) core_centre_ += point;
  core_centre_ /= static_cast<double>(hull(0).points().size());
  if (!contains(core_centre_)) return;
  double share = kConvexShare;
  for (int triangle = 0; triangle < std::ssize(mesh_.triangles); ++triangle) {
    Convex surface{.kind = Convex::Kind::kTriangle};
    surface.frame.linear() = corners(triangle);
    const auto points = surface.frame.linear();
    Eigen::Vector3d outward = (points.col(1) - points.col(0)).cross(points.col(2) - points.col(0));
    if (outward.dot(points.col(0) - core_centre_) < 0) outward *= -1;
    while (
        gjk(surface, shrunk_hull(share, Eigen::Affine3d::Identity()), outward, {.proved_above = 0})
            .lower_bound <= 0) {
      share = std::max(1 - kShrinkingFactor * (1 - share), share - 0.05);
      if (share < kLeastCoreShare) return;
    }
  }
  core_share_ = share;
}

bool MeshTree::contains(const Eigen::Vector3d& point) const {
  if (!has_inside_ || !nodes_.box(0).contains(point)) return false;
  // These line up with nothing that a modeller is likely to draw.
  const std::array<Eigen::Vector3d, 3> directions = {
      {{0.5377, 0.3188, 0.7806}, {-0.8622, 0.3426, 0.3731}, {0.2769, -0.9134, -0.2984}}};
  for (const Eigen::Vector3d& direction : directions) {
    Crossings crossings;
    cast_ray(0, point, direction, crossings);
    if (!crossings.grazed) return crossings.winding != 0 || crossings.unoriented % 2 != 0;
  }
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): the tree is balanced.
void MeshTree::cast_ray(int node, const Eigen::Vector3d& origin, const Eigen::Vector3d& direction,
                        Crossings& crossings) const {
  if (!ray_meets(nodes_.box(node), origin, direction)) return;
  if (!nodes_.is_leaf(node)) {
    for (const int child : nodes_.children(node)) cast_ray(child, origin, direction, crossings);
    return;
  }
  const int triangle = nodes_.items(node).front();
  const Shell shell = mesh_.shell_of_triangle[triangle];
  if (shell == Shell::kOpen) return;
  const Eigen::Matrix3d seen = corners(triangle).colwise() - origin;
  // The ray's line passes through the triangle if it has all three edges on one side.
  const Eigen::Array3d sides(seen.col(0).cross(seen.col(1)).dot(direction),
                             seen.col(1).cross(seen.col(2)).dot(direction),
                             seen.col(2).cross(seen.col(0)).dot(direction));
  const double facing = sides.sum() < 0 ? -1 : 1;
  const double least = (facing * sides).minCoeff();
  const double doubt = kGrazingShare * sides.abs().sum();
  if (least < -doubt || doubt == 0 || facing * seen.determinant() < 0) return;
  crossings.grazed = crossings.grazed || least <= doubt;
  (shell == Shell::kOriented ? crossings.winding : crossings.unoriented) +=
      static_cast<int>(facing);
}

std::vector<Eigen::Vector3d> MeshTree::point_of_each_shell() const {
  std::vector<Eigen::Vector3d> points;
  points.reserve(mesh_.vertex_of_each_shell.size());
  for (const int vertex : mesh_.vertex_of_each_shell) points.push_back(mesh_.vertices[vertex]);
  return points;
}

SolidMesh::SolidMesh(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)) {
  const auto for_each_corner = [&](auto visit) {
    for (const Primitive& primitive : mesh_->primitives) {
      for (const std::size_t index : primitive.indices) {
        visit(Eigen::Vector3d(Eigen::Vector3f(&primitive.positions[3 * index]).cast<double>()));
      }
    }
  };
  for_each_corner([&](const Eigen::Vector3d& point) { box_.extend(point); });
  for_each_corner([&](const Eigen::Vector3d& point) {
    radius_ = std::max(radius_, (point - box_.center()).norm());
  });
}

const MeshTree& SolidMesh::tree() const {
  if (!has_tree_.load(std::memory_order_acquire)) {
    const std::lock_guard lock(mutex_);
    if (!tree_) tree_.emplace(*mesh_);
    has_tree_.store(true, std::memory_order_release);
  }
  return *tree_;
}

}  // namespace rigcast::collision
