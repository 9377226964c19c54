#pragma once

#include <Eigen/Geometry>

#include "scene/sketch.h"

namespace rigcast::viewer {

// Draws over the scene and under the panels; call it within Gui::draw(). The window is
// `height_pt` points high. Labels are kept inside `free_area`, which is in ImGui's coordinates.
void draw_sketch(const Sketch& sketch, double height_pt, const Eigen::AlignedBox2f& free_area);

}  // namespace rigcast::viewer
