// The textures and lighting of glTF's materials.

#include <array>
#include <vector>

#include "common/surfaces/tessellate.h"
#include "tests/unit/viewer/render/fixture.h"

namespace rigcast::viewer {
namespace {

class Shading : public RenderFixture {
 protected:
  // A row of texels, as red, green, blue and alpha.
  static Texture texels(std::vector<std::uint8_t> rgba) {
    const Picture row{{static_cast<int>(rgba.size() / 4), 1}, std::move(rgba)};
    return {{.data = std::make_shared<const Image>(Image{encode_png(row)})},
            {.mag_filter = Filter::kNearest}};
  }

  void show(Material material, Shape shape) {
    material.name = shape.material = "m";
    shoot({.graph = {{{.name = "a", .shapes = {shape}}}}, .materials = {material}});
  }

  // On a square from -2 to 2.
  void show(const Material& material, Primitive square = unit_rectangle(),
            const Eigen::Vector3d& scale = {4, 4, 4}) {
    Shape shape = mesh_shape(std::move(square));
    shape.node_from_shape.scale(scale);
    show(material, shape);
  }

  static Rgb color_of_normal(const Eigen::Vector3d& normal) {
    return 127.5 * (normal.normalized().array() + 1);
  }

  // Its normals are (1, 2, 2) / 3.
  const Material bumpy{.normal_texture = texels({170, 212, 212, 255})};
};

TEST_F(Shading, UnlitShowsTheExactColourFromAnySide) {
  show({.color_srgb = {1, 0.4, 0.2, 1}, .emissive_srgb = {0, 0, 1}, .unlit = true},
       Shape{Sphere{2}});
  EXPECT_THAT(at(0, 0), is_color(Rgb(255, 102, 51), 1));
  EXPECT_THAT(at(-1.8, 0), is_color(Rgb(255, 102, 51), 1));
}

TEST_F(Shading, NearestFilteringKeepsTexelsCrisp) {
  Material material{.texture = texels({255, 0, 0, 255, 0, 255, 0, 255}), .unlit = true};
  show(material);
  EXPECT_EQ(at(-0.1, 0), Rgb(255, 0, 0));
  EXPECT_EQ(at(0.1, 0), Rgb(0, 255, 0));
  material.texture.sampler.mag_filter = Filter::kLinear;
  show(material);
  EXPECT_GT(at(-0.1, 0).y(), 150);
}

TEST_F(Shading, ANormalTexturesRedPointsRightInTheImageAndItsGreenUp) {
  display.normals = true;
  show(bumpy);
  EXPECT_THAT(at(0, 0), is_color(color_of_normal({1, 2, 2}), 2));
  show(bumpy, unit_rectangle(), {-4, 4, 4});
  EXPECT_THAT(at(0, 0), is_color(color_of_normal({-1, 2, 2}), 2)) << "mirrored";
  show(bumpy, unit_rectangle(), {-4, 4, -4});
  EXPECT_THAT(at(0, 0), is_color(color_of_normal({1, -2, 2}), 2)) << "a back face is reversed";

  Material gentler = bumpy;
  gentler.normal_scale = 0.5;
  show(gentler);
  EXPECT_THAT(at(0, 0), is_color(color_of_normal({0.5, 1, 2}), 2));
}

TEST_F(Shading, AMeshsOwnTangentsComeFirst) {
  display.normals = true;
  Primitive square = unit_rectangle();
  square.tangents = {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1};
  show(bumpy, square);
  EXPECT_THAT(at(0, 0), is_color(color_of_normal({2, 1, 2}), 2));
  show(bumpy, square, {-4, 4, 4});
  EXPECT_THAT(at(0, 0), is_color(color_of_normal({-2, 1, 2}), 2)) << "mirrored";
}

TEST_F(Shading, AMetallicRoughnessTextureMultipliesTheFactorsLinearly) {
  show({.color_srgb = {1, 0.7, 0.3, 1}, .metallic = 0.8, .roughness = 0.4}, Shape{Sphere{2}});
  const std::array<Rgb, 3> expected{at(0, 0), at(1, -0.4), at(-1.5, 0.5)};
  show({.color_srgb = {1, 0.7, 0.3, 1},
        .metallic = 1,
        .roughness = 0.8,
        .metallic_roughness_texture = texels({0, 128, 204, 255})},
       Shape{Sphere{2}});
  EXPECT_THAT(at(0, 0), is_color(expected[0], 2));
  EXPECT_THAT(at(1, -0.4), is_color(expected[1], 2));
  EXPECT_THAT(at(-1.5, 0.5), is_color(expected[2], 2));
}

TEST_F(Shading, OcclusionDimsTheRoomButNotTheKeyLight) {
  Material material{.occlusion_texture = texels({0, 255, 255, 255, 255, 0, 0, 255})};
  show(material);
  EXPECT_LT(at(-1, 0).x(), at(1, 0).x() - 30);
  EXPECT_GT(at(-1, 0).x(), 100);
  material.occlusion_strength = 0;
  show(material);
  EXPECT_THAT(at(-1, 0), is_color(at(1, 0), 1));
}

TEST_F(Shading, EmissionIsItsColourTimesItsTextureAndStrength) {
  Material material = paint("", 0, 0, 0);
  material.metallic = 1;
  material.emissive_srgb = {1, 0.6, 0};
  material.emissive_texture = texels({102, 0, 255, 255, 0, 255, 0, 255});
  show(material);
  EXPECT_THAT(at(-1, 0), is_color(Rgb(102, 0, 0), 2));
  EXPECT_THAT(at(1, 0), is_color(Rgb(0, 153, 0), 2));
  material.emissive_strength = 2;
  show(material);
  EXPECT_THAT(at(-1, 0), is_color(Rgb(141, 0, 0), 2));
}

TEST_F(Shading, EachTextureHasItsOwnCoordinatesAndEncoding) {
  Primitive square = unit_rectangle();
  square.more_uvs = {std::vector(8, 0.75F)};
  Material material{.texture = texels({255, 0, 0, 255, 0, 128, 0, 255})};
  show(material, square);
  const Rgb green = at(1, 0);
  // The same image as numbers: its red, which is all that occlusion reads, is 1 on the left.
  material.occlusion_texture = material.texture;
  material.texture.uv_set = 1;
  show(material, square);
  EXPECT_THAT(at(-1, 0), is_color(green, 1));
  EXPECT_LT(at(1, 0).y(), green.y() - 15);
  show(material);
  EXPECT_THAT(at(-1, 0), has_hue(0)) << "a mesh without the set uses its first";
}

TEST_F(Shading, ADraftShowsEveryTexture) {
  Material material = bumpy;
  material.occlusion_texture = material.metallic_roughness_texture = texels({90, 128, 255, 255});
  material.metallic = 1;
  show(material);
  const Rgb full = at(0, 0);
  quality = kDraftQuality;
  show(material);
  EXPECT_THAT(at(0, 0), is_color(full, 2));
}

TEST_F(Shading, PolishedMetalMirrorsAHorizonThatRoughMetalBlurs) {
  camera.set_up(Eigen::Vector3d::UnitZ());
  camera.look_at({0, -10, 0}, {0, 0, 0});
  const auto step_at_horizon = [&](double roughness) {
    show({.metallic = 1, .roughness = roughness}, Shape{Sphere{2}});
    return at(-1.6, 0, 0.12).y() - at(-1.6, 0, -0.12).y();
  };
  EXPECT_GT(step_at_horizon(0.05), 80);
  EXPECT_LT(step_at_horizon(0.9), 20);
}

TEST_F(Shading, NoSideIsDarkOrFlat) {
  camera.set_up(Eigen::Vector3d::UnitZ());
  for (const double x : {-10, 10}) {
    for (const double y : {-10, 10}) {
      camera.look_at({x, y, 5}, {0, 0, 0});
      show(paint("", 0.8, 0.8, 0.8), Shape{Box{{2, 2, 2}}});
      const std::array<double, 3> faces{at(x / 10, 0, 0).y(), at(0, y / 10, 0).y(),
                                        at(0, 0, 1).y()};
      for (int i = 0; i < 3; ++i) {
        EXPECT_GT(faces[i], 100) << x << " " << y;
        EXPECT_GT(std::abs(faces[i] - faces[(i + 1) % 3]), 6) << x << " " << y << " " << i;
      }
    }
  }
}

}  // namespace
}  // namespace rigcast::viewer
