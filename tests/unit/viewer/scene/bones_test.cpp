#include "viewer/scene/bones.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/unit/viewer/scene/scenes.h"
#include "viewer/scene/palette.h"

namespace rigcast::viewer {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Rig bare_arm() {
  Rig rig;
  rig.graph.nodes = {node_at("shoulder", "", {0, 0, 1}), node_at("elbow", "shoulder", {0, 2, 0}),
                     node_at("wrist", "elbow", {0, 0, -1})};
  for (Node& node : rig.graph.nodes) node.joint = Joint{.kind = JointKind::kBall};
  return rig;
}

std::vector<std::string> bare_names(const Rig& rig) {
  const Skeleton skeleton = compile(rig);
  const std::vector<bool> bare = find_bare_nodes(skeleton);
  std::vector<std::string> names;
  for (std::size_t node = 0; node < bare.size(); ++node) {
    if (bare[node]) names.push_back(skeleton.nodes[node].name);
  }
  return names;
}

TEST(Bones, RunFromEachNodeToItsChildren) {
  const PosedScene scene = at_rest(bare_arm());
  const Batch& bones = scene.draws.batches().at(0);
  EXPECT_EQ(bones.material, &palette().bone);
  EXPECT_FALSE(bones.mirrored);
  ASSERT_EQ(bones.instances.size(), 2U);
  for (int i = 0; i < 2; ++i) {
    const Instance& bone = bones.instances[i];
    EXPECT_EQ(bone.node, i);
    EXPECT_TRUE(
        bone.world_from_surface.translation().isApprox(scene.world_from_node[i].translation()));
    EXPECT_TRUE((bone.world_from_surface * Eigen::Vector3d::UnitZ())
                    .isApprox(scene.world_from_node[i + 1].translation()));
  }
  EXPECT_EQ(scene.draws.batches().at(1).instances.size(), 3U) << "a ball at each node";
}

TEST(Bones, DoNotStretchFromARootToHipsThatHaveTravelled) {
  Rig rig;
  rig.graph.nodes = {node_at("world", "", {0, 0, 0}), node_at("hips", "world", {0, 0, 1}),
                     node_at("head", "hips", {0, 0, 1})};
  rig.graph.nodes[1].joint = Joint{.kind = JointKind::kCharacter};
  SurfaceLibrary library;
  const Scene scene = scene_of(rig, library);
  const auto bones_with_hips_at = [&](double x) {
    Pose pose = scene.skeleton->rest_pose;
    pose[0] = x;
    return pose_scene(scene, pose, {}).draws.batches().at(0).instances.size();
  };
  EXPECT_EQ(bones_with_hips_at(0.05), 2U);
  EXPECT_EQ(bones_with_hips_at(3), 1U);
}

TEST(Bones, StandInForAMissingMeshAlone) {
  Rig rig = bare_arm();
  for (Node& node : rig.graph.nodes) node.shapes = {{Box{}}};
  rig.graph.nodes[1].shapes = {{MeshShape{{.file = "lost.stl"}}}};
  EXPECT_THAT(bare_names(rig), ElementsAre("elbow"));
}

TEST(Bones, ShowALimbWithoutGeometryButNotGroupsOrToolFrames) {
  Rig rig = bare_arm();
  rig.graph.nodes[0].parent = "room";
  rig.graph.nodes.push_back(node_at("room", "", {0, 0, 0}));
  rig.graph.nodes.push_back(node_at("robot", "room", {3, 0, 0}, {{Box{}}}));
  rig.graph.nodes.push_back(node_at("tool", "robot", {0, 0, 1}));
  EXPECT_THAT(bare_names(rig), ElementsAre("shoulder", "elbow", "wrist"));
}

TEST(Bones, HideInsideASkinUntilAskedFor) {
  Rig rig = bare_arm();
  const Eigen::Affine3d identity = Eigen::Affine3d::Identity();
  rig.graph.skins = {{"skin", {"shoulder", "elbow"}, {identity, identity}}};
  rig.graph.nodes.push_back({.name = "body", .shapes = {{Box{}}}, .skin = "skin"});
  EXPECT_THAT(bare_names(rig), IsEmpty());
  const PosedScene scene = at_rest(rig, {.bones = true});
  EXPECT_EQ(scene.draws.batches().at(1).layer, Layer::kOnTop);
  EXPECT_EQ(scene.draws.batches().at(1).instances.size(), 2U);
}

TEST(Ground, TheGroundIsUnderARigAtRestAndAtZeroOnceAClipLiftsIt) {
  Rig rig{.up_axis = UpAxis::kY};
  rig.graph.nodes = {{.name = "hips", .joint = Joint{.kind = JointKind::kFree}},
                     node_at("foot", "hips", {0, -17, 0})};
  SurfaceLibrary library;
  const Scene scene = scene_of(rig, library);
  EXPECT_EQ(pose_scene(scene, Pose{0, 0, 0, 0, 0, 0, 1}, {}).ground.height, -17);
  EXPECT_EQ(pose_scene(scene, Pose{0, 17.2, 0, 0, 0, 0, 1}, {}).ground.height, 0);
}

}  // namespace
}  // namespace rigcast::viewer
