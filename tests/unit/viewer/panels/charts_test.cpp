#include "viewer/panels/widgets/charts.h"

#include <gtest/gtest.h>

#include <cmath>

namespace rigcast::viewer::panels {
namespace {

int brightness(ImU32 color) { return (color & 255) + (color >> 8 & 255) + (color >> 16 & 255); }

TEST(MapSquare, RunsUpwardsAndStopsAtItsEdges) {
  const MapSquare square{{10, 100}, 200};
  const v1::MapPoint place = square.map_from_screen({60, 120});
  EXPECT_NEAR(place.x(), 0.25, 1e-6);
  EXPECT_NEAR(place.y(), 0.9, 1e-6);
  EXPECT_FLOAT_EQ(square.screen_from_map(place).x, 60);
  EXPECT_FLOAT_EQ(square.screen_from_map(place).y, 120);

  const v1::MapPoint outside = square.map_from_screen({900, 900});
  EXPECT_EQ(outside.x(), 1);
  EXPECT_EQ(outside.y(), 0);
}

TEST(StyleMap, LikelierIsBrighter) {
  v1::GetStyleMapResponse map;
  map.set_resolution(5);
  for (int i = 0; i < 25; ++i) map.add_likelihood(i / 24.0F);
  const std::vector<ImU32> colors = shade_map(map);
  ASSERT_EQ(colors.size(), 25U);
  for (int i = 4; i < 25; i += 4) EXPECT_GT(brightness(colors[i]), brightness(colors[i - 4]));

  map.set_likelihood(7, NAN);
  EXPECT_EQ(shade_map(map)[7], colors[0]);
  map.set_resolution(6);
  EXPECT_TRUE(shade_map(map).empty());
}

TEST(StyleMap, CrowdedExamplesAreThinnedAndLoneOnesKept) {
  v1::GetStyleMapResponse map;
  for (int i = 0; i < 1000; ++i) map.add_examples()->set_x(i / 5000.0);
  map.add_examples()->set_y(0.95);
  const std::vector<v1::MapPoint> kept = thin_examples(map, 10);
  ASSERT_EQ(kept.size(), 3U);
  EXPECT_EQ(kept.back().y(), 0.95);
}

TEST(WeightSpan, HoldsEveryWeightAndGrowsInSteps) {
  const Range usual = weight_span(std::vector{1.2, -0.2});
  EXPECT_EQ(usual.lower, -0.5);
  EXPECT_EQ(usual.upper, 1.5);
  const Range wide = weight_span(std::vector{2.1, -1.1});
  EXPECT_EQ(wide.lower, -1.5);
  EXPECT_EQ(wide.upper, 2.5);
}

}  // namespace
}  // namespace rigcast::viewer::panels
