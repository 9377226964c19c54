#include <memory>
#include <string>

#include "common/surfaces/tessellate.h"
#include "tests/support/errors.h"
#include "tests/unit/viewer/render/fixture.h"
#include "viewer/scene/palette.h"

namespace rigcast::viewer {
namespace {

using Materials = RenderFixture;
using testing::Not;

Node tile(const char* name, const char* parent, const Eigen::Vector3d& position,
          const char* material = "") {
  return {.name = name,
          .parent = parent,
          .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(position)),
          .shapes = {{Rectangle{}}},
          .material = material};
}

// Red and green above; blue, and white that is wholly transparent, below.
Asset<Image> quadrants() {
  const Picture picture{{2, 2}, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0}};
  return {.hash = "quadrants", .data = std::make_shared<const Image>(Image{encode_png(picture)})};
}

Rig poster(Material material, Primitive square = unit_rectangle()) {
  material.name = "m";
  Shape shape = mesh_shape(std::move(square));
  shape.node_from_shape.scale(4.0);
  return {.graph = {{{.name = "a", .shapes = {shape}, .material = "m"}}}, .materials = {material}};
}

Eigen::Vector3d linear_light(const Rgb& color) {
  return linear_from_srgb((color / 255).homogeneous()).head<3>();
}

TEST_F(Materials, AreInheritedAndDoNotLeakToSiblings) {
  Rig rig{.materials = {paint("red", 1, 0, 0), paint("green", 0, 1, 0)}};
  rig.graph.nodes = {tile("table", "", {-2, 0, 0}, "red"),
                     tile("bowl", "table", {0, 2, 0}, "green"), tile("apple", "bowl", {2, 0, 0}),
                     tile("leg", "table", {2, 0, 0}), tile("rug", "", {2, 0, 0})};
  shoot(rig);
  EXPECT_THAT(at(-2, 0), has_hue(0));
  EXPECT_THAT(at(-2, 2), has_hue(1));
  EXPECT_THAT(at(0, 2), has_hue(1));
  EXPECT_THAT(at(0, 0), has_hue(0));
  EXPECT_THAT(at(2, 0), testing::AllOf(Not(has_hue(0)), Not(has_hue(1))));
}

TEST_F(Materials, ATextureIsUprightAndUnmirrored) {
  shoot(poster({.texture = {quadrants()}}));
  EXPECT_THAT(at(-1, 1), has_hue(0));
  EXPECT_THAT(at(1, 1), has_hue(1));
  EXPECT_THAT(at(-1, -1), has_hue(2));
}

TEST_F(Materials, ATextureWrapsAsAsked) {
  Primitive square = unit_rectangle();
  for (std::size_t i = 0; i < square.uvs.size(); i += 2) square.uvs[i] *= 2;
  // The two points have u = 1.25 and 1.75.
  const auto expect_hues = [&](Wrap wrap, int first, int second) {
    shoot(poster({.texture = {quadrants(), {.wrap_u = wrap}}}, square));
    EXPECT_THAT(at(0.5, 1), has_hue(first));
    EXPECT_THAT(at(1.5, 1), has_hue(second));
  };
  expect_hues(Wrap::kRepeat, 0, 1);
  expect_hues(Wrap::kClamp, 1, 1);
  expect_hues(Wrap::kMirror, 1, 0);
}

TEST_F(Materials, TexelsColoursAndVertexColoursAgreeOnGrey) {
  shoot(poster({.color_srgb = {0.4, 0.4, 0.4, 1}}));
  const Rgb plain = at(0, 0);
  const std::string grey = encode_png({{1, 1}, {102, 102, 102, 255}});
  shoot(poster({.texture = {{.data = std::make_shared<const Image>(Image{grey})}}}));
  EXPECT_THAT(at(0, 0), is_color(plain, 1));
  Primitive square = unit_rectangle();
  square.colors.assign(16, 0.1329F);
  shoot(poster({}, square));
  EXPECT_THAT(at(0, 0), is_color(plain, 1));
}

TEST_F(Materials, AlphaIsIgnoredOrCutsHolesByItsMode) {
  shoot(poster({.texture = {quadrants()}, .alpha_mode = AlphaMode::kOpaque}));
  EXPECT_NE(at(1, -1), at(2.5, -1));
  shoot(poster({.texture = {quadrants()}, .alpha_mode = AlphaMode::kMask}));
  EXPECT_EQ(at(1, -1), at(2.5, -1));
  EXPECT_THAT(at(-1, 1), has_hue(0));
}

TEST_F(Materials, BlendingIsInLinearLight) {
  shoot(poster(paint("", 0, 0, 0)));
  const Eigen::Vector3d expected = (linear_light(at(0, 0)) + linear_light(at(2.5, 0))) / 2;
  shoot(poster(paint("", 0, 0, 0, 0.5)));
  EXPECT_THAT(linear_light(at(0, 0)), is_color(expected, 0.01));
}

TEST_F(Materials, TheNearerOfTwoTranslucentShapesIsOnTopInEitherOrder) {
  Rig rig{.materials = {paint("red", 1, 0, 0, 0.9), paint("green", 0, 1, 0, 0.9)}};
  for (const double red_z : {1.0, -1.0}) {
    rig.graph.nodes = {tile("a", "", {0, 0, red_z}, "red"), tile("b", "", {0, 0, 0}, "green")};
    shoot(rig);
    EXPECT_THAT(at(0, 0), has_hue(red_z > 0 ? 0 : 1));
  }
}

TEST_F(Materials, AnUnreadableTextureLeavesTheColourAndWarnsOnce) {
  Material material = paint("", 0, 1, 0);
  material.texture.image = {"wall.png", "h", std::make_shared<const Image>(Image{"not an image"})};
  shoot(poster(material));
  shoot(poster(material));
  EXPECT_THAT(at(0, 0), has_hue(1));
  EXPECT_THAT(renderer.cache().take_warnings(),
              testing::ElementsAre(testing::HasSubstr("'wall.png'")));
}

TEST_F(Materials, NothingIsUploadedAgainAfterAChangeOfStructure) {
  const auto rig_of = [](int tiles) {
    Rig rig{.materials = {{.name = "m", .texture = {quadrants()}}}};
    Shape shape = mesh_shape(unit_rectangle());
    std::get<MeshShape>(shape.geometry).asset.hash = "square";
    for (int i = 0; i < tiles; ++i) {
      rig.graph.nodes.push_back({.name = std::to_string(i), .shapes = {shape}, .material = "m"});
    }
    return rig;
  };
  shoot(rig_of(3));
  EXPECT_EQ(renderer.cache().upload_count(), 2);
  shoot(rig_of(5));
  EXPECT_EQ(renderer.cache().upload_count(), 2);

  shoot({.graph = {{tile("other", "", {0, 0, 0})}}});
  shoot(rig_of(3));
  EXPECT_EQ(renderer.cache().upload_count(), 5) << "what another rig does not use is freed";
}

TEST(DecodePicture, RefusesAnImageOverTheLimit) {
  Picture strip{{kMaxPictureSide + 1, 1}, {}};
  strip.rgba.resize(4 * strip.size.width);
  EXPECT_REFUSED(decode_picture(encode_png(strip)), "8193x1");
}

}  // namespace
}  // namespace rigcast::viewer
