#include "viewer/render/frame_uniforms.h"

#include <algorithm>
#include <cmath>

namespace rigcast::viewer {
namespace {

// High, in front, and to the left as the default view sees it.
Eigen::Vector3d key_light_direction() { return Eigen::Vector3d(0.56, -0.16, 0.82).normalized(); }

Eigen::Vector4f with_w(const Eigen::Vector3d& v, double w) {
  return Eigen::Vector4d(v.x(), v.y(), v.z(), w).cast<float>();
}

void set_rays(const OrbitCamera& camera, const Eigen::Affine3d& to_render, FrameUniforms& frame) {
  // A ray's origin, and its direction scaled to unit depth, are both linear in the pixel's place.
  const Eigen::Vector3d forward = -camera.world_from_eye().linear().col(2);
  Eigen::Matrix4d origins = Eigen::Matrix4d::Zero();
  Eigen::Matrix4d directions = Eigen::Matrix4d::Zero();
  for (int i = 0; i < 3; ++i) {
    const Ray ray = camera.ray_through({i == 0 ? 1.0 : 0.0, i == 1 ? 1.0 : 0.0});
    origins.col(i).head<3>() = to_render * ray.origin();
    directions.col(i).head<3>() =
        (to_render.linear() * ray.direction()).normalized() / ray.direction().dot(forward);
  }
  for (int i = 0; i < 2; ++i) {
    origins.col(i) -= origins.col(2);
    directions.col(i) -= directions.col(2);
  }
  frame.ray_origin_from_ndc = origins.cast<float>();
  frame.ray_direction_from_ndc = directions.cast<float>();
}

void set_ground(const Ground& ground, const OrbitCamera& camera, FrameUniforms& frame) {
  const Eigen::Vector3d target = ground.world_from_ground.transpose() * camera.target();
  // A round number of the rig's own units. Every fifth line is stronger.
  const double spacing = std::pow(10.0, std::round(std::log10(ground.size / 8)));
  for (int i = 0; i < 2; ++i) {
    frame.grid_offset[i] = std::remainder(target[i], 5 * spacing) / ground.size;
  }
  frame.grid_spacing = spacing / ground.size;
  frame.grid_radius = std::max(1.2, 1.1 * camera.distance() / ground.size);
  frame.ground_z = (ground.height - target.z()) / ground.size;
}

void set_shadow(const PosedScene& scene, const Eigen::Affine3d& to_render, FrameUniforms& frame) {
  const Eigen::Vector3d light = key_light_direction();
  Eigen::Affine3d sheared_from_render = Eigen::Affine3d::Identity();
  sheared_from_render.linear().col(2).head<2>() = -light.head<2>() / light.z();
  sheared_from_render.translate(Eigen::Vector3d(0, 0, -frame.ground_z));

  const Eigen::Affine3d sheared_from_world = sheared_from_render * to_render;
  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3d& point : scene.hull) box.extend(sheared_from_world * point);
  if (box.isEmpty()) box.extend(Eigen::Vector3d::Zero());

  const double top = std::max(box.max().z(), 0.0) + 0.01;
  const double depth = top - box.min().z() + 0.01;
  const double width = std::max(box.sizes().maxCoeff(), 0.01) / (1 - 2 * kShadowMargin);
  const Eigen::Affine3d shadow_from_render =
      Eigen::Translation3d(0.5, 0.5, 0) * Eigen::Scaling(1 / width, 1 / width, -1 / depth) *
      Eigen::Translation3d(-box.center().x(), -box.center().y(), -top) * sheared_from_render;
  frame.shadow_from_render = shadow_from_render.matrix().cast<float>();
  frame.shadow_width = width;
  frame.shadow_top = top;
  frame.shadow_depth = depth;
}

}  // namespace

Eigen::Affine3d render_from_world(const Ground& ground, const OrbitCamera& camera) {
  return Eigen::Affine3d(ground.world_from_ground.transpose() / ground.size) *
         Eigen::Translation3d(-camera.target());
}

FrameUniforms frame_uniforms(const PosedScene& scene, const OrbitCamera& camera) {
  const Ground& ground = scene.ground;
  const Eigen::Affine3d to_render = render_from_world(ground, camera);
  const Eigen::Matrix3d eye_axes =
      ground.world_from_ground.transpose() * camera.world_from_eye().linear();
  const Eigen::Matrix4d clip_from_render = camera.clip_from_world() * to_render.inverse().matrix();

  FrameUniforms frame{};
  // Clip coordinates may be scaled at will; this keeps w near 1.
  frame.clip_from_render = (clip_from_render / clip_from_render(3, 3)).cast<float>();
  frame.world_from_render_axes = Eigen::Affine3d(ground.world_from_ground).matrix().cast<float>();
  frame.eye = camera.orthographic() ? with_w(eye_axes.col(2), 0)
                                    : with_w(eye_axes.col(2) * camera.distance() / ground.size, 1);
  frame.to_key_light = with_w(key_light_direction(), 0);
  frame.to_fill_light = with_w(eye_axes * Eigen::Vector3d(0.7, 0.2, 1).normalized(), 0);
  set_rays(camera, to_render, frame);
  set_ground(ground, camera, frame);
  set_shadow(scene, to_render, frame);
  return frame;
}

}  // namespace rigcast::viewer
