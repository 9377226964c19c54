#include "viewer/scene/palette.h"

#include <algorithm>
#include <cmath>

namespace rigcast::viewer {

const Palette& palette() {
  static const Palette instance;
  return instance;
}

Tint highlight(const Display& display, int node) {
  // The part that is being dragged is the likeliest to collide, so this comes first.
  if (display.contacts && std::ranges::binary_search(display.colliding_nodes, node))
    return palette().colliding;
  if (node == display.selected_node || std::ranges::count(display.also_selected, node) > 0)
    return palette().selected;
  if (node == display.hovered_node) return palette().hovered;
  const std::vector<int>& beyond = display.nodes_beyond_limits;
  return std::ranges::find(beyond, node) != beyond.end() ? palette().beyond_limits : Tint::Zero();
}

Eigen::Vector4d linear_from_srgb(const Eigen::Vector4d& color) {
  Eigen::Vector4d linear = color;
  for (double& c : linear.head<3>()) {
    c = c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
  }
  return linear;
}

}  // namespace rigcast::viewer
