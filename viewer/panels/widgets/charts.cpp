#include "viewer/panels/widgets/charts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace rigcast::viewer::panels {
namespace {

// NaN becomes 0.
double within_unit(double value) { return value > 0 ? std::min(value, 1.0) : 0; }

ImU32 likelihood_color(double likelihood) {
  using Rgb = std::array<double, 3>;
  static constexpr std::array<Rgb, 4> kStops{
      {{26, 34, 82}, {40, 92, 180}, {110, 190, 220}, {250, 248, 220}}};
  // A log-likelihood is nearly flat around the training poses, where the differences matter most.
  const double along = std::pow(within_unit(likelihood), 2.5) * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(along), kStops.size() - 2);
  const auto channel = [&](int i) {
    return std::lround(std::lerp(kStops[stop][i], kStops[stop + 1][i], along - stop));
  };
  return IM_COL32(channel(0), channel(1), channel(2), 255);
}

}  // namespace

ImVec2 MapSquare::screen_from_map(const v1::MapPoint& place) const {
  return {top_left.x + side * static_cast<float>(within_unit(place.x())),
          top_left.y + side * static_cast<float>(1 - within_unit(place.y()))};
}

v1::MapPoint MapSquare::map_from_screen(ImVec2 screen) const {
  v1::MapPoint place;
  place.set_x(within_unit((screen.x - top_left.x) / side));
  place.set_y(within_unit(1 - (screen.y - top_left.y) / side));
  return place;
}

std::vector<ImU32> shade_map(const v1::GetStyleMapResponse& map) {
  const std::uint64_t side = map.resolution();
  if (std::cmp_not_equal(side * side, map.likelihood_size())) return {};
  std::vector<ImU32> colors(side * side);
  std::ranges::transform(map.likelihood(), colors.begin(), likelihood_color);
  return colors;
}

std::vector<v1::MapPoint> thin_examples(const v1::GetStyleMapResponse& map, int cells_per_side) {
  const auto cell = [&](double at) { return static_cast<int>(within_unit(at) * cells_per_side); };
  std::set<std::pair<int, int>> taken;
  std::vector<v1::MapPoint> kept;
  for (const v1::MapPoint& example : map.examples()) {
    if (taken.emplace(cell(example.x()), cell(example.y())).second) kept.push_back(example);
  }
  return kept;
}

Range weight_span(std::span<const double> weights) {
  constexpr double kStep = 0.5;
  Range span{-kStep, 1 + kStep};
  for (const double weight : weights) {
    span.lower = std::min(span.lower, kStep * std::floor(weight / kStep));
    span.upper = std::max(span.upper, kStep * std::ceil(weight / kStep));
  }
  return span;
}

}  // namespace rigcast::viewer::panels
