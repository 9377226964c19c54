#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <optional>

#include "viewer/posing/viewport_camera.h"
#include "viewer/scene/posed_scene.h"

namespace rigcast::viewer {

struct HitTriangle {
  SurfacePtr surface;
  int node = -1;                                     // The one that draws the surface.
  std::size_t index = 0;                             // Among the surface's triangles.
  std::array<std::uint32_t, 3> vertices{};           // Among the surface's vertices.
  Eigen::Vector3d shares = Eigen::Vector3d::Zero();  // Of each vertex in the point; they sum to 1.
};

struct Hit {
  int node = -1;          // On a skin, the joint that weighs most there.
  Eigen::Vector3d point;  // In the world.
  HitTriangle triangle;
};

// The first triangle along a ray, as it is drawn: morphed and skinned. What is drawn through the
// rig comes before the rig. Endless planes are never hit.
std::optional<Hit> pick(const PosedScene& scene, const Ray& ray);

// The same under a pointer, which may miss a thin bone by a few points.
std::optional<Hit> pick(const PosedScene& scene, const ViewportCamera& camera,
                        const Eigen::Vector2d& pointer);

}  // namespace rigcast::viewer
