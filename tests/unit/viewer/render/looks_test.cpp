#include <set>

#include "tests/unit/viewer/render/fixture.h"

namespace rigcast::viewer {
namespace {

using Looks = RenderFixture;

// A ball that hovers over the origin, hinged so that it has a joint to show.
Rig hovering_ball() {
  Rig rig{.materials = {paint("red", 1, 0, 0)}};
  rig.graph.nodes = {{.name = "ball",
                      .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(0, 0, 2)),
                      .joint = Joint{.kind = JointKind::kContinuous},
                      .shapes = {{Sphere{0.7}}, {.geometry = Box{{2, 2, 2}}, .collision = true}},
                      .material = "red"}};
  rig.graph.nodes[0].mass_kg = 1;
  rig.size = 5;
  return rig;
}

// Where the key light throws the ball's centre.
constexpr double kShadowX = -1.37;
constexpr double kShadowY = 0.39;

TEST_F(Looks, AShadowFallsOnTheGroundWithASoftEdge) {
  display.shadows = true;
  quality = kHighQuality;
  shoot(hovering_ball());
  EXPECT_LT(at(kShadowX, kShadowY).x(), at(2, kShadowY).x() - 30);
  std::set<double> levels;
  for (int step = 0; step < 40; ++step) levels.insert(at(-1.5 - 0.03 * step, kShadowY).x());
  EXPECT_GT(levels.size(), 5U);
}

TEST_F(Looks, AShadowFallsOnTheRigsOwnFloorFromOutOfView) {
  camera.look_at({-3.7, 0, 10}, {-3.7, 0, 0});
  Rig rig = hovering_ball();
  rig.graph.nodes.push_back({.name = "floor", .shapes = {{Plane{}}}});
  shoot(rig);
  const Rgb lit = at(kShadowX, kShadowY);
  const Rgb far_off = at(-5, 0);
  display.shadows = true;
  shoot(rig);
  EXPECT_LT(at(kShadowX, kShadowY).x(), lit.x() - 30);
  EXPECT_THAT(at(-5, 0), is_color(far_off, 1));
}

TEST_F(Looks, EdgesAreAntiAliased) {
  display.normals = true;
  const auto colours_along_an_edge = [&](const Quality& chosen) {
    quality = chosen;
    const Eigen::Affine3d tilt(Eigen::AngleAxisd(0.02, Eigen::Vector3d::UnitZ()));
    shoot({.graph = {{{.name = "a", .shapes = {{Rectangle{{9, 2}}, tilt}}}}}});
    std::set<double> levels;
    for (int step = -50; step < 50; ++step) levels.insert(at(0.05 * step, 1).x());
    return levels.size();
  };
  EXPECT_EQ(colours_along_an_edge(kLowQuality), 2U);
  EXPECT_EQ(colours_along_an_edge(kHighQuality), 5U);
}

TEST_F(Looks, EachToggleAndTheSelectionChangeThePictureAndLeaveNothingBehind) {
  display = {};
  camera = OrbitCamera();
  camera.look_at({7, 5, 5}, {0, 0, 1});
  quality = kMediumQuality;
  markers = {std::make_shared<const Marker>(Marker{.vertices = {{{1, 1, 1}, {0, 0, 255, 255}}}})};
  const Picture plain = shoot(hovering_ball());
  for (const Toggle& toggle : kToggles) {
    display.*toggle.shown = !(display.*toggle.shown);
    display.colliding_nodes = {0};
    EXPECT_EQ(shoot(hovering_ball()) == plain, toggle.is_for_window) << toggle.name;
    display = {};
    EXPECT_TRUE(shoot(hovering_ball()) == plain) << toggle.name;
  }
  display.selected_node = 0;
  EXPECT_FALSE(shoot(hovering_ball()) == plain);
}

}  // namespace
}  // namespace rigcast::viewer
