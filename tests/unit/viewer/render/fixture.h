#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "viewer/render/headless_context.h"
#include "viewer/render/renderer.h"

namespace rigcast::viewer {

using Rgb = Eigen::Vector3d;  // sRGB, from 0 to 255.

MATCHER_P2(is_color, expected, tolerance, "") {
  return (arg - expected).cwiseAbs().maxCoeff() <= tolerance;
}

// Red, green or blue, however it is lit.
MATCHER_P(has_hue, channel, "") {
  return arg[channel] > 60 + std::max(arg[(channel + 1) % 3], arg[(channel + 2) % 3]);
}

inline Material paint(const char* name, double red, double green, double blue, double alpha = 1) {
  return {.name = name, .color_srgb = {red, green, blue, alpha}, .roughness = 1};
}

inline Shape mesh_shape(Primitive primitive) {
  return {MeshShape{{.data = std::make_shared<const Mesh>(Mesh{{std::move(primitive)}})}}};
}

// Renders rigs at rest through EGL. The camera looks straight down on x and y from -2.8 to 2.8.
class RenderFixture : public testing::Test {
 protected:
  static constexpr int kSide = 160;

  RenderFixture() {
    camera.set_up(Eigen::Vector3d::UnitY());
    camera.set_orthographic(true);
    camera.look_at({0, 0, 10}, {0, 0, 0});
  }

  const Picture& shoot(Rig rig) {
    scene = build_scene(std::make_shared<const Skeleton>(compile(std::move(rig))), library);
    scene.markers = markers;
    const auto posed =
        std::make_shared<const PosedScene>(pose_scene(scene, scene.skeleton->rest_pose, display));
    picture = renderer.draw(posed, camera, {kSide, kSide}, quality).read();
    EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
    return picture;
  }

  // The pixel of the last picture that shows this point of the world.
  [[nodiscard]] Rgb at(double x, double y, double z = 0) const {
    const Eigen::Vector2d ndc = camera.ndc_from_world({x, y, z});
    const int column = static_cast<int>((1 + ndc.x()) / 2 * kSide);
    const int row = static_cast<int>((1 - ndc.y()) / 2 * kSide);
    return Eigen::Vector3<std::uint8_t>::Map(&picture.rgba.at(4 * (row * kSide + column)))
        .cast<double>();
  }

  HeadlessContext context;
  Renderer renderer;
  SurfaceLibrary library;
  Scene scene;
  MarkerPtrs markers;
  OrbitCamera camera;
  Display display{.grid = false, .shadows = false};
  Quality quality = kLowQuality;
  Picture picture;
};

}  // namespace rigcast::viewer
