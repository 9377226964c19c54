#pragma once

#include <Eigen/Core>
#include <array>

#include "common/model/material.h"
#include "viewer/scene/display.h"
#include "viewer/scene/draw_list.h"

// The colours that the viewer chooses itself.
namespace rigcast::viewer {

struct Palette {
  Material plain{.color_srgb = {0.62, 0.70, 0.80, 1}};  // For a shape that has no material.
  Material white;  // For one whose vertices have colours, and for aids, which are tinted.
  Material bone{.color_srgb = {0.27, 0.47, 0.74, 1}};
  Material joint{.color_srgb = {0.96, 0.93, 0.86, 1}, .roughness = 0.4};
  Material collision{.color_srgb = {0.15, 0.75, 0.45, 0.4}, .cull_back_faces = true};
  Tint selected{1, 0.56, 0.005, 0.92};
  Tint hovered{1, 0.7, 0.1, 0.5};
  Tint beyond_limits{0.85, 0.01, 0.01, 0.9};
  Tint colliding{0.9, 0.005, 0.005, 0.9};
  Tint center_of_mass{0.55, 0.01, 0.55, 1};
  Tint joint_axis{0.9, 0.6, 0.01, 1};
  std::array<Tint, 3> axes{{{0.8, 0.03, 0.03, 1}, {0.05, 0.55, 0.04, 1}, {0.03, 0.13, 0.9, 1}}};
};

const Palette& palette();

// Marks the selected and the hovered node, and those that collide or are beyond their limits.
Tint highlight(const Display& display, int node);

// Leaves alpha as it is.
Eigen::Vector4d linear_from_srgb(const Eigen::Vector4d& color);

}  // namespace rigcast::viewer
