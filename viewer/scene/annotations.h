#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <string>
#include <vector>

namespace rigcast::viewer {

// 2D shapes and labels to draw over the picture, in order. Places are in points from the top left.
struct Annotations {
  struct Color {
    std::uint8_t red, green, blue;
    std::uint8_t alpha = 255;
  };
  struct Path {
    std::vector<Eigen::Vector2d> places;
    Color color;
    double width_pt = 0;  // 0 fills it, as a fan from its first place.
  };
  struct Label {
    Eigen::Vector2d place;  // It stands beside this.
    std::string text;
    Color background;
  };

  std::vector<Path> paths;
  std::vector<Label> labels;
};

}  // namespace rigcast::viewer
