#include "scene/palette.h"

#include <cmath>

namespace rigcast::viewer {

const Palette& palette() {
  static const Palette instance;
  return instance;
}

Tint highlight(const Display& display, int node) {
  if (node == display.selected_node) return palette().selected;
  return node == display.hovered_node ? palette().hovered : Tint::Zero();
}

Eigen::Vector4d linear_from_srgb(const Eigen::Vector4d& color) {
  Eigen::Vector4d linear = color;
  for (double& c : linear.head<3>()) {
    c = c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
  }
  return linear;
}

}  // namespace rigcast::viewer
