#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstdint>
#include <string_view>

#include "viewer/render/picture.h"

namespace rigcast::test {

// Two links of length 1 that turn about z, with a red ball at `tool`.
inline constexpr std::string_view kRedTippedArm = R"(
  materials { name: "red" color { r: 1 g: 0 b: 0 } }
  nodes { name: "upper" shapes { sphere { radius: 0.1 } } joint { continuous {} } }
  nodes { name: "lower" parent: "upper" transform { translation { x: 1 } }
          shapes { sphere { radius: 0.1 } } joint { continuous {} rest { value: 1 } } }
  nodes { name: "tool" parent: "lower" transform { translation { x: 1 } }
          shapes { sphere { radius: 0.25 } material: "red" } }
)";

inline constexpr std::string_view kGreenCrate = R"(
  materials { name: "green" color { r: 0 g: 1 b: 0 } }
  nodes { name: "crate" transform { translation { x: 500 } }
          shapes { box { size { x: 30 y: 30 z: 30 } } material: "green" } }
)";

struct Patch {
  int pixels = 0;
  Eigen::Vector2d center_ndc = Eigen::Vector2d::Zero();

  [[nodiscard]] bool is_near(double x, double y) const {
    return pixels > 20 && (center_ndc - Eigen::Vector2d(x, y)).norm() < 0.04;
  }
};

// The pixels for which test(red, green, blue) holds.
template <class Test>
Patch find_patch(const viewer::Picture& picture, Test test) {
  Patch patch;
  const auto [width, height] = picture.size;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::uint8_t* rgb = &picture.rgba[4 * (y * width + x)];
      if (!test(rgb[0], rgb[1], rgb[2])) continue;
      ++patch.pixels;
      patch.center_ndc += Eigen::Vector2d((2.0 * x + 1) / width - 1, 1 - (2.0 * y + 1) / height);
    }
  }
  patch.center_ndc /= std::max(patch.pixels, 1);
  return patch;
}

inline Patch red_patch(const viewer::Picture& picture) {
  return find_patch(picture, [](int r, int g, int b) { return r > 50 + std::max(g, b); });
}

inline Patch green_patch(const viewer::Picture& picture) {
  return find_patch(picture, [](int r, int g, int b) { return g > 50 + std::max(r, b); });
}

// Notices are written on dark slate, which nothing else in these scenes is.
inline bool shows_notice(const viewer::Picture& picture) {
  return find_patch(picture, [](int r, int g, int b) {
           return r > 30 && g < 60 && b > r && b < 75;
         }).pixels > 2000;
}

}  // namespace rigcast::test
