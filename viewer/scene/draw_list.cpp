#include "viewer/scene/draw_list.h"

#include <algorithm>
#include <utility>

namespace rigcast::viewer {
namespace {

void append_corners(const Eigen::Affine3d& world_from_box, const Eigen::AlignedBox3d& box,
                    const Eigen::AlignedBox3d& offsets, std::vector<Eigen::Vector3d>& points) {
  if (box.isEmpty()) return;
  const Eigen::AlignedBox3d grown(box.min() + offsets.min(), box.max() + offsets.max());
  for (int i = 0; i < 8; ++i) {
    points.push_back(world_from_box * grown.corner(Eigen::AlignedBox3d::CornerType(i)));
  }
}

// Bounds how far morphing moves any vertex.
Eigen::AlignedBox3d morph_offsets(const Surface& surface, const std::vector<double>& weights) {
  Eigen::AlignedBox3d sum(Eigen::Vector3d::Zero());
  for (std::size_t i = 0; i < std::min(weights.size(), surface.morph_bounds.size()); ++i) {
    if (surface.morph_bounds[i].isEmpty()) continue;
    const Eigen::Vector3d a = weights[i] * surface.morph_bounds[i].min();
    const Eigen::Vector3d b = weights[i] * surface.morph_bounds[i].max();
    sum.min() += a.cwiseMin(b);
    sum.max() += a.cwiseMax(b);
  }
  return sum;
}

}  // namespace

void DrawList::add(const SurfacePtr& surface, const Material& material, Layer layer,
                   const Instance& instance, Deformation deformation) {
  const Eigen::Affine3d& placement = deformation.joints.empty()
                                         ? instance.world_from_surface
                                         : deformation.joints.front().world_from_surface;
  const bool mirrored = placement.linear().determinant() < 0;
  std::size_t batch = batches_.size();
  if (deformation.empty()) {
    batch =
        batch_by_key_.try_emplace({surface.get(), &material, layer, mirrored}, batch).first->second;
  }
  if (batch == batches_.size()) {
    batches_.push_back({surface, &material, layer, mirrored, std::move(deformation), {}});
  }
  batches_[batch].instances.push_back(instance);
}

void append_hull(const Batch& batch, const Instance& instance,
                 std::vector<Eigen::Vector3d>& points) {
  const Surface& surface = *batch.surface;
  const std::vector<SkinJoint>& joints = batch.deformation.joints;
  const Eigen::AlignedBox3d offsets = morph_offsets(surface, batch.deformation.morph_weights);
  if (joints.empty()) append_corners(instance.world_from_surface, surface.bounds, offsets, points);
  // A skinned vertex is a weighted mean of points in these boxes.
  for (std::size_t i = 0; i < std::min(joints.size(), surface.joint_bounds.size()); ++i) {
    append_corners(joints[i].world_from_surface, surface.joint_bounds[i], offsets, points);
  }
}

std::vector<Eigen::Vector3d> hull_points(const DrawList& list) {
  std::vector<Eigen::Vector3d> points;
  for (const Batch& batch : list.batches()) {
    if (batch.layer != Layer::kRig) continue;
    for (const Instance& instance : batch.instances) append_hull(batch, instance, points);
  }
  return points;
}

std::vector<const Instance*> cull(const Batch& batch, const Frustum& frustum) {
  std::vector<const Instance*> kept;
  std::vector<Eigen::Vector3d> hull;
  for (const Instance& instance : batch.instances) {
    hull.clear();
    append_hull(batch, instance, hull);
    if (hull.empty() || !frustum.excludes(hull)) kept.push_back(&instance);
  }
  return kept;
}

}  // namespace rigcast::viewer
