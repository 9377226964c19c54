#include "viewer/scene/draw_list.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/kinematics/skinning.h"
#include "common/surfaces/tessellate.h"
#include "tests/support/random_rig.h"
#include "tests/unit/viewer/scene/scenes.h"
#include "viewer/scene/camera/camera.h"
#include "viewer/scene/palette.h"

namespace rigcast::viewer {
namespace {

MeshShape cube_mesh(const std::string& hash) {
  return {{.hash = hash, .data = std::make_shared<const Mesh>(Mesh{{unit_box()}})}};
}

TEST(DrawList, InstancesOfAPartShareADrawAndMirroredOnesAnother) {
  Rig rig{.parts = {{.name = "crate", .graph = {{{.name = "box", .shapes = {{cube_mesh("a")}}}}}}}};
  for (int i = 0; i < 10; ++i) {
    Node node = node_at(std::to_string(i), "", {2.0 * i, 0, 0});
    node.part = "crate";
    if (i >= 7) node.parent_from_joint.scale(Eigen::Vector3d(1, -1, 1));
    rig.graph.nodes.push_back(node);
  }
  const PosedScene scene = at_rest(rig);
  const std::vector<Batch>& batches = scene.draws.batches();
  ASSERT_EQ(batches.size(), 2U);
  EXPECT_EQ(batches[0].surface, batches[1].surface);
  EXPECT_EQ(batches[0].instances.size(), 7U);
  EXPECT_FALSE(batches[0].mirrored);
  EXPECT_EQ(batches[1].instances.size(), 3U);
  EXPECT_TRUE(batches[1].mirrored);
}

TEST(DrawList, AShapesTransformIsNotInherited) {
  Rig rig;
  rig.graph.nodes = {node_at("a", "", {1, 0, 0}, {{Box{}, Eigen::Affine3d(Eigen::Scaling(5.0))}}),
                     node_at("b", "a", {1, 0, 0}, {{Box{}}})};
  const PosedScene scene = at_rest(rig);
  EXPECT_EQ(scene.draws.batches().at(0).instances.at(1).world_from_surface.matrix(),
            Eigen::Affine3d(Eigen::Translation3d(2, 0, 0)).matrix());
}

TEST(DrawList, MaterialsGoByShapeThenStackThenMeshThenDefault) {
  const auto chosen = [](const std::string& shape, const std::string& node,
                         const std::string& own) {
    MeshShape mesh = cube_mesh("a");
    mesh.materials = {own};
    Rig rig{.materials = {{.name = "shape"}, {.name = "node"}, {.name = "mesh"}}};
    rig.graph.nodes = {
        {.name = "top", .material = node},
        {.name = "low", .parent = "top", .shapes = {{.geometry = mesh, .material = shape}}}};
    const PosedScene scene = at_rest(rig);
    const Material* material = scene.draws.batches().at(0).material;
    return material == &palette().plain ? "default" : material->name;
  };
  EXPECT_EQ(chosen("shape", "node", "mesh"), "shape");
  EXPECT_EQ(chosen("", "node", "mesh"), "node");
  EXPECT_EQ(chosen("", "", "mesh"), "mesh");
  EXPECT_EQ(chosen("", "", ""), "default");
}

TEST(DrawList, CollisionShapesShowOnlyWhenAskedFor) {
  Rig rig;
  rig.graph.nodes = {{.name = "a", .shapes = {{Box{}}, {.geometry = Sphere{}, .collision = true}}}};
  EXPECT_EQ(at_rest(rig).draws.batches().size(), 1U);
  EXPECT_EQ(at_rest(rig, {.collision = true}).draws.batches().size(), 2U);
}

TEST(SurfaceLibrary, AMeshKeepsItsSurfaceAcrossAChangeOfStructure) {
  SurfaceLibrary library;
  const auto surface_for = [&](const std::string& hash) {
    return scene_of({.graph = {{{.name = "a", .shapes = {{cube_mesh(hash)}}}}}}, library)
        .nodes[0]
        .drawables[0]
        .surface;
  };
  const SurfacePtr first = surface_for("same");
  EXPECT_EQ(surface_for("same"), first);
  EXPECT_NE(surface_for("other"), first);
}

TEST(Culling, DropsWhatIsOutOfViewAndKeepsWhatReachesIntoIt) {
  Rig rig;
  rig.graph.nodes = {node_at("ahead", "", {0, 0, 0}, {{Box{}}}),
                     node_at("aside", "", {0, 20, 0}, {{Box{}}}),
                     node_at("behind", "", {20, 0, 0}, {{Box{}}}),
                     node_at("across", "", {0, 30, 0}, {{Box{{1, 100, 1}}}}),
                     node_at("floor", "", {0, 500, -1}, {{Plane{}}})};
  const PosedScene scene = at_rest(rig);
  OrbitCamera camera(scene.ground);
  camera.look_at({10, 0, 0}, {0, 0, 0});
  std::vector<std::string> kept;
  for (const Batch& batch : scene.draws.batches()) {
    for (const Instance* instance : cull(batch, Frustum(camera.clip_from_world()))) {
      kept.push_back(scene.skeleton->nodes[instance->node].name);
    }
  }
  EXPECT_THAT(kept, testing::UnorderedElementsAre("ahead", "across", "floor"));
}

TEST(Culling, TheHullHoldsEveryMorphedAndSkinnedVertex) {
  test::Random random(4);
  Primitive mesh = capsule(0.3, 1, 8);
  mesh.influences = 2;
  mesh.morph_targets.resize(1);
  for (std::uint32_t i = 0; i < mesh.vertex_count(); ++i) {
    const auto share = static_cast<float>(test::uniform(random, 0, 1));
    mesh.skin_joints.insert(mesh.skin_joints.end(), {i % 2, 2});
    mesh.skin_weights.insert(mesh.skin_weights.end(), {share, 1 - share});
    mesh.morph_targets[0].positions.insert(mesh.morph_targets[0].positions.end(), {share, 0, 1});
  }
  Rig rig = test::random_rig(random, {.nodes = 5, .affine = true});
  const Eigen::Affine3d identity = Eigen::Affine3d::Identity();
  rig.graph.skins = {{"skin", {"n1", "n3", "n4"}, {identity, identity, identity}}};
  const Shape shape{MeshShape{{.data = std::make_shared<const Mesh>(Mesh{{mesh}})}}};
  rig.graph.nodes.push_back(
      {.name = "body",
       .joint = Joint{.kind = JointKind::kCharacter, .rest = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, -3}},
       .shapes = {shape},
       .skin = "skin"});
  const PosedScene scene = at_rest(rig);
  const Skeleton& skeleton = *scene.skeleton;
  const std::vector<Eigen::Vector3d> vertices =
      world_vertices(skeleton, skeleton.rest_pose, scene.world_from_node,
                     skeleton.node_index.at("body"), shape, mesh);
  for (int trial = 0; trial < 100; ++trial) {
    const Eigen::Vector3d direction = test::random_direction(random);
    const auto reach = [&](const Eigen::Vector3d& point) { return direction.dot(point); };
    EXPECT_LE(reach(std::ranges::max(vertices, {}, reach)),
              reach(std::ranges::max(scene.hull, {}, reach)) + 1e-6);
  }
}

}  // namespace
}  // namespace rigcast::viewer
