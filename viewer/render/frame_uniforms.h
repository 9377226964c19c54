#pragma once

#include <Eigen/Geometry>

#include "viewer/scene/camera/camera.h"
#include "viewer/scene/posed_scene.h"

// The GPU works in *render space*: the ground's axes, with the origin at the camera's target and
// the rig's size as the unit. Floats then serve a rig of any size at any distance from the origin.
namespace rigcast::viewer {

// The `Frame` block of shaders/common.glsl, in std140 layout. Lengths are in render space.
struct FrameUniforms {
  Eigen::Matrix4f clip_from_render;
  // Projects along the key light onto the ground. x and y are the shadow map's coordinates, and z
  // runs from 0 above the rig to 1 below it.
  Eigen::Matrix4f shadow_from_render;
  Eigen::Matrix4f world_from_render_axes;
  Eigen::Matrix4f ray_origin_from_ndc;  // The top left 3x3 of these two takes (x, y, 1).
  Eigen::Matrix4f ray_direction_from_ndc;
  Eigen::Vector4f eye;  // A direction, with w = 0, if the view is orthographic.
  Eigen::Vector4f to_key_light;
  Eigen::Vector4f to_fill_light;
  Eigen::Vector2f grid_offset;
  float grid_spacing;
  float grid_radius;
  float ground_z;
  float shadow_width;
  float shadow_top;    // The height above the ground at which the shadow map's z is 0,
  float shadow_depth;  // and the drop from there to where it is 1.
};

// The rim of the shadow map that is left free for blurring, as a fraction of its width.
inline constexpr double kShadowMargin = 0.08;

Eigen::Affine3d render_from_world(const Ground& ground, const OrbitCamera& camera);

FrameUniforms frame_uniforms(const PosedScene& scene, const OrbitCamera& camera);

}  // namespace rigcast::viewer
