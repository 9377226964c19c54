#include "tests/unit/viewer/render/fixture.h"

namespace rigcast::viewer {
namespace {

constexpr Marker::Color kRedMarker{255, 0, 0, 255};
constexpr Marker::Color kGreenMarker{0, 255, 0, 255};

class Markers : public RenderFixture {
 protected:
  // A blue plate from -1 to 1, and a frame that is two units along y.
  static Rig plate() {
    Rig rig{.materials = {paint("blue", 0, 0, 1)}};
    rig.graph.nodes = {
        {.name = "plate", .shapes = {{Box{{2, 2, 0.1}}}}, .material = "blue"},
        {.name = "frame", .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(0, 2, 0))}};
    return rig;
  }

  void add(Marker marker) { markers.push_back(std::make_shared<const Marker>(std::move(marker))); }
};

TEST_F(Markers, PointsHaveTheirSizeAndColourAndHideBehindTheRig) {
  add({.vertices = {{{0.5, 0, 1}, kRedMarker},
                    {{-0.5, 0, -1}, kRedMarker},
                    {{2, 0, 0}, kGreenMarker}},
       .point_diameter = 0.6});
  shoot(plate());
  EXPECT_THAT(at(0.5, 0.24), has_hue(0));
  EXPECT_THAT(at(0.5, 0.36), has_hue(2));
  EXPECT_THAT(at(-0.5, 0), has_hue(2));
  EXPECT_THAT(at(2, 0), has_hue(1));
}

TEST_F(Markers, SegmentsMoveWithTheirNodeAndVanishWithoutIt) {
  const std::vector<Marker::Vertex> across{{{-2, 0.02, 1}, kRedMarker}, {{2, 0.02, 1}, kRedMarker}};
  add({.kind = Marker::Kind::kSegments, .node = "frame", .vertices = across});
  add({.kind = Marker::Kind::kSegments, .node = "gone", .vertices = across});
  shoot(plate());
  EXPECT_THAT(at(1.5, 2.02), has_hue(0));
  EXPECT_THAT(at(0, 0.02), has_hue(2));
}

TEST_F(Markers, ANodeBeyondItsLimitsIsRed) {
  display.nodes_beyond_limits = {0};
  shoot(plate());
  EXPECT_THAT(at(0.5, 0.5), has_hue(0));
}

TEST_F(Markers, ANodeThatKeepsItsMaterialsInheritsNone) {
  Rig rig = plate();
  rig.graph.nodes[1].parent = "plate";
  rig.graph.nodes[1].shapes = {{Sphere{0.5}}};
  shoot(rig);
  EXPECT_THAT(at(0, 2), has_hue(2));
  rig.graph.nodes[1].keeps_materials = true;
  shoot(rig);
  EXPECT_THAT(at(0, 2), ::testing::Not(has_hue(2)));
}

}  // namespace
}  // namespace rigcast::viewer
