#pragma once

#include <Eigen/Geometry>

#include "scene/sketch.h"

namespace rigcast::viewer {

// Draws over the scene and under the panels; call it within Gui::draw(). The window is
// `height_pt` points high. Labels are kept inside `free_area`, which is in ImGui's coordinates.
void draw_sketch(const Sketch& sketch, double height_pt, const Eigen::AlignedBox2f& free_area);

// How much of the window's width an area spans, from 0 to 1. Call it within Gui::draw().
double share_of_width(const Eigen::AlignedBox2f& area);

}  // namespace rigcast::viewer
