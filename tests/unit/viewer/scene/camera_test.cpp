#include "viewer/scene/camera/camera.h"

#include <gmock/gmock.h>

#include <vector>

#include "tests/support/random_rig.h"
#include "tests/unit/viewer/scene/scenes.h"
#include "viewer/scene/camera/navigation.h"

namespace rigcast::viewer {
namespace {

// The parameter says whether the camera is orthographic.
class CameraTest : public testing::TestWithParam<bool> {
 protected:
  CameraTest() {
    camera.set_aspect(1.6);
    camera.set_orthographic(GetParam());
  }

  OrbitCamera camera;
};

TEST_P(CameraTest, SurvivesLookingStraightDown) {
  camera.look_at({1, 2, 8}, {1, 2, 3});
  EXPECT_TRUE(camera.world_from_eye().linear().isUnitary());
  EXPECT_TRUE(camera.world_from_eye().translation().isApprox(Eigen::Vector3d(1, 2, 8)));
  EXPECT_LT(camera.ndc_from_world({1, 2, 0}).norm(), 1e-12);

  const Eigen::Matrix4d before = camera.clip_from_world();
  camera.orbit(0, 1);
  EXPECT_EQ(camera.clip_from_world(), before) << "it must not tip over the pole";
  camera.orbit(0, -1e-6);
  EXPECT_TRUE(camera.clip_from_world().isApprox(before, 1e-5)) << "nor jump on leaving it";
}

TEST_P(CameraTest, KeepsAnyUpAxisUpInThePicture) {
  for (int axis = 0; axis < 3; ++axis) {
    camera.set_up(Eigen::Vector3d::Unit(axis));
    const Eigen::Vector2d above = camera.ndc_from_world(0.1 * Eigen::Vector3d::Unit(axis));
    EXPECT_NEAR(above.x(), 0, 1e-12);
    EXPECT_GT(above.y(), 0.1);
    EXPECT_NEAR(camera.world_from_eye().linear().determinant(), 1, 1e-12);
  }
}

TEST_P(CameraTest, FramesPointsOfAnySizeSnugly) {
  test::Random random(3);
  for (const double size : {1e-3, 1.0, 170.0, 1e6}) {
    camera = OrbitCamera(Ground{.size = size});
    camera.set_orthographic(GetParam());
    std::vector<Eigen::Vector3d> points(20, Eigen::Vector3d(50 * size, 0, 0));
    for (Eigen::Vector3d& point : points) point += size * test::random_direction(random);
    camera.frame(points, 0.8);
    Eigen::AlignedBox2d seen;
    for (const Eigen::Vector3d& point : points) {
      seen.extend(camera.ndc_from_world(point));
      EXPECT_FALSE(Frustum(camera.clip_from_world()).excludes({&point, 1}));
    }
    EXPECT_NEAR(seen.max().maxCoeff(), 0.8, 1e-6);
    EXPECT_NEAR(seen.min().minCoeff(), -0.8, 1e-6);
  }
}

TEST_P(CameraTest, FramesBetweenThePanels) {
  const std::vector<Eigen::Vector3d> points{{0, -5, 0}, {0, 5, 1}};
  camera.set_view(View::kFront);
  camera.set_free_width(0.5);
  camera.frame(points, 0.8);
  EXPECT_THAT(camera.ndc_from_world(points[1]).x(),
              testing::AllOf(testing::Gt(0.4), testing::Lt(0.5)));
}

TEST_P(CameraTest, ZoomKeepsWhatIsUnderThePointer) {
  const Eigen::Vector2d pointer(0.6, -0.3);
  const Eigen::Vector3d point = camera.ray_through(pointer).pointAt(camera.distance());
  EXPECT_TRUE(camera.ndc_from_world(point).isApprox(pointer));
  const double before = camera.distance();
  camera.zoom(0.5, pointer);
  EXPECT_DOUBLE_EQ(camera.distance(), before / 2);
  EXPECT_TRUE(camera.ndc_from_world(point).isApprox(pointer));
}

TEST_P(CameraTest, ARightDragCarriesTheSceneWithThePointer) {
  const PosedScene scene;
  Navigation navigation;
  const Eigen::Vector3d point = camera.target();
  EXPECT_FALSE(navigation.handle(PointerMove{{0.1, 0.1}}, scene, camera));
  navigation.handle(PointerPress{{0.1, 0.1}, Button::kRight}, scene, camera);
  EXPECT_TRUE(navigation.handle(PointerMove{{0.4, -0.1}}, scene, camera));
  navigation.handle(PointerRelease{Button::kRight}, scene, camera);
  EXPECT_FALSE(navigation.handle(PointerMove{{0.9, 0.9}}, scene, camera));
  EXPECT_TRUE(camera.ndc_from_world(point).isApprox(Eigen::Vector2d(0.3, -0.2)));
}

INSTANTIATE_TEST_SUITE_P(Projections, CameraTest, testing::Bool());

TEST(PlaceCamera, PutsTheSelectedNodeInTheMiddleAndKeepsTheRigInView) {
  Rig rig;
  rig.graph.nodes = {node_at("base", "", {0, 0, 0}, {{Box{}}}), node_at("tip", "base", {1, 2, 3})};
  const PosedScene scene = at_rest(rig, {.selected_node = 1});
  const OrbitCamera camera = place_camera(scene, {}, 1.5, kWindowFill);
  EXPECT_LT(camera.ndc_from_world({1, 2, 3}).norm(), 1e-12);
  for (const Eigen::Vector3d& point : scene.hull) {
    EXPECT_LT(camera.ndc_from_world(point).cwiseAbs().maxCoeff(), 1);
  }
}

TEST(CameraFollower, TakesTheCameraAlongWithAClipButNotWithASwayOrADrag) {
  Rig rig;
  rig.graph.nodes = {{.name = "hips", .joint = Joint{.kind = JointKind::kFree}},
                     node_at("foot", "hips", {0, 0, -1})};
  const Skeleton skeleton = compile(rig);
  OrbitCamera camera;
  CameraFollower follower;
  const auto camera_x_with_hips_at = [&](double x, bool played) {
    Pose pose = skeleton.rest_pose;
    pose[channel_slice(skeleton.joints[0], Channel::kTranslation).offset] = x;
    follower.follow(skeleton, pose, played, true, camera);
    return camera.target().x();
  };
  EXPECT_EQ(camera_x_with_hips_at(3, false), 0);
  EXPECT_EQ(camera_x_with_hips_at(3.05, true), 0);
  EXPECT_NEAR(camera_x_with_hips_at(23, true), 20, 0.2);
  EXPECT_NEAR(camera_x_with_hips_at(3, true), 0, 0.2);
}

TEST(CameraFollower, UnaskedItMovesOnlyForABodyThatWouldLeaveTheView) {
  Rig rig;
  rig.graph.nodes = {{.name = "hips", .joint = Joint{.kind = JointKind::kFree}},
                     node_at("foot", "hips", {0, 0, -1})};
  const Skeleton skeleton = compile(rig);
  OrbitCamera camera;
  camera.look_at({0, -10, 0}, {0, 0, 0});
  CameraFollower follower;
  Pose pose = skeleton.rest_pose;
  for (int step = 0; step < 300; ++step) {
    const double x = step / 10.0;
    pose[channel_slice(skeleton.joints[0], Channel::kTranslation).offset] = x;
    follower.follow(skeleton, pose, true, false, camera);
    ASSERT_LT(camera.ndc_from_world({x, 0, 0}).cwiseAbs().maxCoeff(), 1);
    ASSERT_TRUE(x > 1.5 || camera.target().isZero());
  }
}

TEST(PlaceCamera, HonoursEyeTargetAndUp) {
  const Viewpoint viewpoint{.eye = Eigen::Vector3d(1, 0, 5),
                            .target = Eigen::Vector3d(1, 0, 0),
                            .up = Eigen::Vector3d(0, 2, 0)};
  const Eigen::Isometry3d placed = place_camera({}, viewpoint, 1, kWindowFill).world_from_eye();
  EXPECT_TRUE(placed.isApprox(Eigen::Isometry3d(Eigen::Translation3d(1, 0, 5))));
}

}  // namespace
}  // namespace rigcast::viewer
