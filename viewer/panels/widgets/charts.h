#pragma once

#include <imgui.h>

#include <span>
#include <vector>

#include "common/model/joint.h"
#include "rigcast/v1/style_service.pb.h"

// The arithmetic of a style's map and of a mesh's weight bars.
namespace rigcast::viewer::panels {

// A map on the screen. Its y runs upwards.
struct MapSquare {
  ImVec2 top_left;
  float side = 1;

  // What lies outside is moved to the edge.
  [[nodiscard]] ImVec2 screen_from_map(const v1::MapPoint& place) const;
  [[nodiscard]] v1::MapPoint map_from_screen(ImVec2 screen) const;
};

// A colour for each cell, brighter where poses are likelier. Empty unless the cells fill a square.
std::vector<ImU32> shade_map(const v1::GetStyleMapResponse& map);

// The training poses, but only one in each cell of a grid, however long the clips were.
std::vector<v1::MapPoint> thin_examples(const v1::GetStyleMapResponse& map, int cells_per_side);

// What the bars span. It always has room around 0 to 1, and grows in steps so that it holds still.
Range weight_span(std::span<const double> weights);

}  // namespace rigcast::viewer::panels
