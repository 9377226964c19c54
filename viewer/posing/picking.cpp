#include "viewer/posing/picking.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

namespace rigcast::viewer {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr double kNearMissPt = 4;

struct Crossing {
  double distance = kNever;
  std::size_t first_index = 0;                       // Of the triangle, in Primitive::indices.
  Eigen::Vector3d shares = Eigen::Vector3d::Zero();  // Barycentric.
};

bool meets_box(const Ray& ray, const Eigen::AlignedBox3d& box) {
  double enter = 0;
  double leave = kNever;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.min()[axis] - ray.origin()[axis];
    const double high = box.max()[axis] - ray.origin()[axis];
    const double pace = ray.direction()[axis];
    if (pace == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enter = std::max(enter, std::min(low / pace, high / pace));
    leave = std::min(leave, std::max(low / pace, high / pace));
  }
  return enter <= leave;
}

// Moller and Trumbore's test, from either side. The slack closes cracks along shared edges.
Crossing cross_triangles(const Ray& ray, const std::vector<float>& positions,
                         const std::vector<std::uint32_t>& indices) {
  constexpr double kSlack = 1e-9;
  const auto corner = [&](std::size_t i) -> Eigen::Vector3d {
    return Eigen::Vector3f::Map(&positions[3 * indices[i]]).cast<double>();
  };
  Crossing first;
  for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
    const Eigen::Vector3d a = corner(i);
    const Eigen::Vector3d ab = corner(i + 1) - a;
    const Eigen::Vector3d ac = corner(i + 2) - a;
    const Eigen::Vector3d p = ray.direction().cross(ac);
    const double determinant = ab.dot(p);
    if (determinant == 0) continue;
    const Eigen::Vector3d offset = ray.origin() - a;
    const double u = offset.dot(p) / determinant;
    if (u < -kSlack || u > 1 + kSlack) continue;
    const Eigen::Vector3d q = offset.cross(ab);
    const double v = ray.direction().dot(q) / determinant;
    const double distance = ac.dot(q) / determinant;
    if (v >= -kSlack && u + v <= 1 + kSlack && distance > 0 && distance < first.distance) {
      first = {distance, i, {1 - u - v, u, v}};
    }
  }
  return first;
}

// Morphed and, if there are joints, skinned into the world.
std::vector<float> deformed_positions(const Primitive& mesh, const Deformation& deformation) {
  std::vector<float> positions = mesh.positions;
  for (std::size_t target = 0; target < deformation.morph_weights.size(); ++target) {
    const std::vector<float>& offsets = mesh.morph_targets[target].positions;
    const auto weight = static_cast<float>(deformation.morph_weights[target]);
    for (std::size_t i = 0; i < offsets.size(); ++i) positions[i] += weight * offsets[i];
  }
  if (deformation.joints.empty()) return positions;
  for (std::size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    Eigen::Map<Eigen::Vector3f> position(&positions[3 * vertex]);
    const Eigen::Vector3d unskinned = position.cast<double>();
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
      if (mesh.skin_weights[i] == 0) continue;
      sum += double{mesh.skin_weights[i]} *
             (deformation.joints[mesh.skin_joints[i]].world_from_surface * unskinned);
    }
    position = sum.cast<float>();
  }
  return positions;
}

std::uint32_t heaviest_skin_joint(const HitTriangle& triangle) {
  const Primitive& mesh = *triangle.surface->triangles;
  std::map<std::uint32_t, double> weights;
  for (int corner = 0; corner < 3; ++corner) {
    const std::size_t start = std::size_t{triangle.vertices[corner]} * mesh.influences;
    for (std::size_t i = start; i < start + mesh.influences; ++i) {
      weights[mesh.skin_joints[i]] += triangle.shares[corner] * mesh.skin_weights[i];
    }
  }
  return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

Crossing cross_instance(const Ray& ray, const Batch& batch, const Instance& instance) {
  const Primitive& mesh = *batch.surface->triangles;
  // The direction is left unnormalised, so that distances stay the world's.
  const Eigen::Affine3d surface_from_world = instance.world_from_surface.inverse();
  if (batch.deformation.joints.empty() && !surface_from_world.matrix().allFinite()) return {};
  const Ray local(surface_from_world * ray.origin(), surface_from_world.linear() * ray.direction());
  if (batch.deformation.empty()) {
    if (!meets_box(local, batch.surface->bounds)) return {};
    return cross_triangles(local, mesh.positions, mesh.indices);
  }
  std::vector<Eigen::Vector3d> hull;
  append_hull(batch, instance, hull);
  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3d& point : hull) box.extend(point);
  if (!meets_box(ray, box)) return {};
  return cross_triangles(batch.deformation.joints.empty() ? local : ray,
                         deformed_positions(mesh, batch.deformation), mesh.indices);
}

Hit hit_of(const Skeleton& skeleton, const Batch& batch, int node, const Crossing& crossing,
           const Eigen::Vector3d& point) {
  const std::uint32_t* corner = &batch.surface->triangles->indices[crossing.first_index];
  const HitTriangle triangle{batch.surface,
                             node,
                             crossing.first_index / 3,
                             {corner[0], corner[1], corner[2]},
                             crossing.shares};
  if (batch.deformation.joints.empty()) return {node, point, triangle};
  const SkeletonSkin& skin = skeleton.skins[skeleton.nodes[node].skin];
  return {skin.nodes[heaviest_skin_joint(triangle)], point, triangle};
}

std::optional<Hit> pick_in_layer(const PosedScene& scene, const Ray& ray, Layer layer) {
  std::optional<Hit> hit;
  double nearest = kNever;
  for (const Batch& batch : scene.draws.batches()) {
    if (batch.layer != layer || batch.surface->bounds.isEmpty()) continue;
    for (const Instance& instance : batch.instances) {
      if (instance.node < 0) continue;
      const Crossing crossing = cross_instance(ray, batch, instance);
      if (crossing.distance >= nearest) continue;
      nearest = crossing.distance;
      hit = hit_of(*scene.skeleton, batch, instance.node, crossing, ray.pointAt(nearest));
    }
  }
  return hit;
}

}  // namespace

std::optional<Hit> pick(const PosedScene& scene, const Ray& ray) {
  if (auto hit = pick_in_layer(scene, ray, Layer::kOnTop)) return hit;
  return pick_in_layer(scene, ray, Layer::kRig);
}

std::optional<Hit> pick(const PosedScene& scene, const ViewportCamera& camera,
                        const Eigen::Vector2d& pointer) {
  const std::array<Eigen::Vector2d, 5> offsets{{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  for (const Eigen::Vector2d& offset : offsets) {
    if (auto hit = pick(scene, camera.ray(pointer + kNearMissPt * offset))) return hit;
  }
  return std::nullopt;
}

}  // namespace rigcast::viewer
