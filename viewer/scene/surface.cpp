#include "viewer/scene/surface.h"

#include <utility>

#include "common/model/limits.h"
#include "common/surfaces/normals.h"

namespace rigcast::viewer {
namespace {

Eigen::AlignedBox3d box_around(const std::vector<float>& points) {
  Eigen::AlignedBox3d box;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    box.extend(Eigen::Vector3f::Map(&points[i]).cast<double>());
  }
  return box;
}

std::vector<Eigen::AlignedBox3d> boxes_by_joint(const Primitive& triangles) {
  std::vector<Eigen::AlignedBox3d> boxes;
  for (std::size_t i = 0; i < triangles.skin_joints.size(); ++i) {
    if (triangles.skin_weights[i] == 0) continue;
    const std::size_t joint = triangles.skin_joints[i];
    if (joint >= kMaxNodes) continue;  // No skin has such a joint; memory must not follow it.
    if (joint >= boxes.size()) boxes.resize(joint + 1);
    const std::size_t vertex = i / triangles.influences;
    boxes[joint].extend(Eigen::Vector3f::Map(&triangles.positions[3 * vertex]).cast<double>());
  }
  return boxes;
}

}  // namespace

SurfacePtr make_surface(std::shared_ptr<const Primitive> triangles) {
  if (triangles->normals.empty()) {
    triangles = std::make_shared<const Primitive>(with_smooth_normals(*triangles));
  }
  auto surface = std::make_shared<Surface>();
  surface->bounds = box_around(triangles->positions);
  surface->joint_bounds = boxes_by_joint(*triangles);
  for (const MorphTarget& target : triangles->morph_targets) {
    surface->morph_bounds.push_back(box_around(target.positions));
  }
  surface->triangles = std::move(triangles);
  return surface;
}

SurfacePtr make_surface(Primitive triangles) {
  return make_surface(std::make_shared<const Primitive>(std::move(triangles)));
}

}  // namespace rigcast::viewer
