#pragma once

#include <Eigen/Geometry>

#include "viewer/render/render_target.h"
#include "viewer/scene/annotations.h"

namespace rigcast::viewer {

// Draws over the scene; call it within Gui::draw(). The window is
// `height_pt` points high. All is kept inside `free_area`, which is in ImGui's coordinates.
void draw_annotations(const Annotations& annotations, double height_pt,
                      const Eigen::AlignedBox2f& free_area);

// The part of the window that an area in ImGui's coordinates spans. Call it within Gui::draw().
Region region_of(const Eigen::AlignedBox2f& area);

}  // namespace rigcast::viewer
