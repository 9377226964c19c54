#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/files/locate.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/mass.h"
#include "common/kinematics/pose.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/export/round_trip.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {
namespace {

using ::testing::Contains;

struct UrdfTrip {
  Loaded copy;  // With the export's warnings.
  Exported exported;
};

UrdfTrip through_urdf(const Skeleton& skeleton, const Pose& pose, bool keep_axes = true) {
  Exported exported = export_rig(skeleton, pose, {.extension = ".urdf", .keep_axes = keep_axes});
  return {{load_back(exported).skeleton, exported.warnings}, std::move(exported)};
}

UrdfTrip through_urdf(std::string_view rig_text, bool keep_axes = true) {
  const PosedRig rig = posed_from_text(rig_text);
  return through_urdf(rig.skeleton, rig.pose, keep_axes);
}

// The copy's pose that stands for the original's. Its sliding joints measure distances in the
// world.
Pose pose_in_urdf(const Skeleton& original, const Pose& pose, const Loaded& copy) {
  Pose result = copy.skeleton.rest_pose;
  for (const SkeletonJoint& joint : original.joints) {
    const double scale = world_from_node(original, pose, joint.node).linear().col(0).norm();
    for (int i = 0; i < joint.width; ++i) {
      const SkeletonJoint& twin =
          copy.joint(joint.width == 1 ? joint.name : fmt::format("{}_{}", joint.name, i));
      result[twin.offset] =
          (twin.kind == JointKind::kPrismatic ? scale : 1) * pose[joint.offset + i];
    }
  }
  return result;
}

// The farthest that a vertex of either is from all of the other's, among some hundreds of each.
double urdf_vertex_gap(const PosedRig& original, const PosedRig& copy) {
  const std::array vertices{mesh_vertices(original), mesh_vertices(copy)};
  double worst = 0;
  for (int side = 0; side < 2; ++side) {
    for (std::size_t i = 0; i < vertices.at(side).size(); i += 1 + vertices.at(side).size() / 200) {
      double nearest = kUnbounded;
      for (const Eigen::Vector3d& other : vertices.at(1 - side)) {
        nearest = std::min(nearest, (other - vertices.at(side)[i]).squaredNorm());
      }
      worst = std::max(worst, nearest);
    }
  }
  return std::sqrt(worst) / original.skeleton.size;
}

Eigen::Vector3d urdf_center_of_mass(const Skeleton& skeleton, const Pose& pose) {
  std::vector<Eigen::Affine3d> frames;
  forward_kinematics(skeleton, pose, frames);
  return center_of_mass(skeleton, frames)->position;
}

// Every node gets a sheared tetrahedron.
Rig with_urdf_meshes(Rig rig) {
  const auto mesh =
      std::make_shared<const Mesh>(Mesh{{{.positions = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3},
                                          .indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}}}});
  Eigen::Affine3d node_from_shape(Eigen::Scaling(0.1, 0.2, 0.1));
  for (Node& node : rig.graph.nodes) {
    node.shapes.push_back({MeshShape{.asset = {.data = mesh}}, node_from_shape});
    node_from_shape.rotate(Eigen::AngleAxisd(1, Eigen::Vector3d::UnitX()));
    node_from_shape.pretranslate(Eigen::Vector3d(0.01, 0, 0));
    node_from_shape.linear().row(0) *= -1;
    node_from_shape.linear().col(1) *= 1.05;
  }
  return rig;
}

TEST(ExportUrdf, RandomRigsWithEvenScalesAndMirrorsMoveAlike) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    test::Random random(seed);
    Rig rig = with_urdf_meshes(test::random_rig(
        random, {.mimics = 0.5,
                 .kinds = {JointKind::kFixed, JointKind::kRevolute, JointKind::kContinuous,
                           JointKind::kPrismatic, JointKind::kUniversal, JointKind::kPlanar}}));
    for (Node& node : rig.graph.nodes) {
      const double mirror = test::uniform(random, 0, 1) < 0.3 ? -1 : 1;
      node.parent_from_joint.scale(test::uniform(random, 0.7, 1.4) * Eigen::Vector3d(1, mirror, 1));
    }
    PosedRig original{compile(std::move(rig))};
    original.pose = test::random_pose(random, original.skeleton);
    const Loaded copy = through_urdf(original.skeleton, original.pose).copy;
    const PosedRig posed{copy.skeleton, pose_in_urdf(original.skeleton, original.pose, copy)};
    EXPECT_LE(pose_error(original, posed, {.orientations = false}), 1e-12) << seed;
    EXPECT_LE(urdf_vertex_gap(original, posed), 1e-6) << seed;
    EXPECT_TRUE(urdf_center_of_mass(posed.skeleton, posed.pose)
                    .isApprox(urdf_center_of_mass(original.skeleton, original.pose), 1e-10));
    EXPECT_THAT(copy.warnings, ::testing::Each(::testing::Not(HasSubstr("uneven"))));
  }
}

TEST(ExportUrdf, AnyRigMatchesWhereItStarts) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    test::Random random(seed);
    PosedRig original{
        compile(with_urdf_meshes(test::random_rig(random, {.mimics = 0.5, .affine = true})))};
    original.pose = original.skeleton.rest_pose;
    const Loaded copy = through_urdf(original.skeleton, original.pose).copy;
    const PosedRig posed{copy.skeleton, copy.skeleton.rest_pose};
    EXPECT_LE(pose_error(original, posed, {.orientations = false}), 1e-12) << seed;
    EXPECT_LE(urdf_vertex_gap(original, posed), 1e-6) << seed;
    EXPECT_THAT(copy.warnings, Contains(HasSubstr("below an uneven scale")));
  }
}

TEST(ExportUrdf, LimitsSpeedsAndMimicsAreInMetres) {
  const Loaded copy = through_urdf(R"(up_axis: UP_AXIS_Y metres_per_unit: 0.01
    nodes { name: "a" transform { translation { y: 100 } }
            joint { revolute { axis { y: 1 } limits { lower: -1 upper: 2 } } max_speed: 3 } }
    nodes { name: "b" parent: "a" joint { prismatic { limits { lower: 0 upper: 50 } } max_speed: 20
                                          mimic { leader: "a" multiplier: 10 offset: 5 } } }
    nodes { name: "e" parent: "b" joint { revolute {} mimic { leader: "a" multiplier: -2 offset: 1 } } }
    nodes { name: "c" parent: "b" joint { continuous {} max_speed: 4 } }
    nodes { name: "d" parent: "b" joint { revolute { limits { lower: -1 } } } })",
                                   /*keep_axes=*/false)
                          .copy;
  EXPECT_THAT(copy.position("b", copy.pose({{"a", std::numbers::pi / 2}})),
              is_at(0.05 + std::numbers::pi / 20, 0, 1));
  EXPECT_EQ(copy.joint("a").limits[0].upper, 2);
  EXPECT_EQ(copy.joint("a").speed_limits.turn_rad_per_s, 3);
  EXPECT_DOUBLE_EQ(copy.joint("b").limits[0].upper, 0.5);
  EXPECT_DOUBLE_EQ(copy.joint("b").speed_limits.slide_per_s, 0.2);
  EXPECT_EQ(copy.joint("c").kind, JointKind::kContinuous);
  EXPECT_EQ(copy.joint("c").speed_limits.turn_rad_per_s, 4);
  EXPECT_EQ(copy.joint("d").limits[0].upper, kUnbounded);
  EXPECT_EQ(copy.joint("e").limits[0].lower, -3);
  EXPECT_EQ(copy.joint("e").limits[0].upper, 3);
  EXPECT_THAT(copy.warnings,
              ElementsAre(HasSubstr("becomes 1e16: 'd'"), HasSubstr("in the world: 'b'")));
}

TEST(ExportUrdf, BallFreeAndPlanarJoints) {
  PosedRig rig = posed_from_text(R"(
    nodes { name: "can" joint { free {} } } nodes { name: "sled" joint { planar {} } }
    nodes { name: "arm" joint { ball {} } } nodes { name: "arm_0_link" joint { name: "arm_1" fixed {} } }
    nodes { name: "knee" joint { ball { limits { twist_axis { y: 1 } swing: 0 twist { lower: 0 upper: 2 } } } } })");
  rig.pose[2] = 0.7;
  const Loaded copy = through_urdf(rig.skeleton, rig.pose).copy;
  EXPECT_EQ(copy.skeleton.nodes[0].name, "world");
  EXPECT_EQ(copy.joint("can").kind, JointKind::kFree);
  EXPECT_THAT(copy.position("can"), is_at(0, 0, 0.7));
  EXPECT_EQ(copy.joint("sled").kind, JointKind::kPlanar);
  Eigen::Matrix3d axes;
  axes << copy.joint("arm_0").axis, copy.joint("arm_1_2").axis, copy.joint("arm_2").axis;
  EXPECT_TRUE(axes.isUnitary());
  EXPECT_THAT(copy.joint("knee").axis, is_at(0, 1, 0));
  EXPECT_EQ(copy.joint("knee").limits[0].upper, 2);
  EXPECT_THAT(copy.warnings,
              ElementsAre(HasSubstr("NAME_1 and so on: 'arm'"), HasSubstr("hinges: 'knee'"),
                          HasSubstr("from where they are now: 'can'")));
}

TEST(ExportUrdf, ARotationOfAQuarterTurnInPitchIsExact) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "a" transform { euler_degrees { x: 20 y: 90 z: 50 } } }
    nodes { name: "b" transform { euler_degrees { x: 20 y: -89.9999999 z: 50 } } })");
  EXPECT_LE(pose_error(rig, load_back(export_rig(rig.skeleton, rig.pose, {.extension = ".urdf"}))),
            1e-14);
}

TEST(ExportUrdf, PrimitivesStayPrimitivesWhereTheyCan) {
  const Loaded copy = through_urdf(R"(
    materials { name: "red" color { r: 1 g: 0 b: 0 a: 0.5 } }
    nodes { name: "n" material: "red" transform { scale { x: -2 y: 2 z: 2 } }
      shapes { box { size { x: 1 y: 2 z: 3 } } transform { translation { x: 1 } scale { z: 2 } } }
      shapes { cone { radius: 1 length: 2 } }
      shapes { capsule { radius: 1 length: 4 } collision: true } })")
                          .copy;
  const std::vector<Shape>& shapes = copy.node("n").shapes;
  ASSERT_EQ(shapes.size(), 5);
  EXPECT_THAT(std::get<Box>(shapes[0].geometry).size, is_at(2, 4, 12));
  EXPECT_THAT(Eigen::Vector3d(shapes[0].node_from_shape.translation()), is_at(-2, 0, 0));
  EXPECT_EQ(copy.material(shapes[0].material).color_srgb, Eigen::Vector4d(1, 0, 0, 0.5));
  EXPECT_THAT(
      Eigen::Vector3d(bounds(shapes[1].geometry).transformed(shapes[1].node_from_shape).max()),
      is_at(2, 2, 2));
  EXPECT_EQ(std::get<Cylinder>(shapes[2].geometry).length, 8);
  EXPECT_EQ(std::get<Sphere>(shapes[4].geometry).radius, 2);
  EXPECT_THAT(Eigen::Vector3d(shapes[4].node_from_shape.translation()), is_at(0, 0, 4));
  EXPECT_TRUE(shapes[4].collision);
  EXPECT_THAT(copy.warnings, ElementsAre(HasSubstr("become meshes: 'n'")));
}

TEST(ExportUrdf, InstancesShareFilesAndVisibleShapesThatAreSolidCollide) {
  const Loaded cell =
      load("cell.rig", R"(
    materials { name: "wood" texture { file: "wood.png" } }
    parts { name: "p" nodes { name: "n" shapes { mesh { file: "t.obj" } material: "wood" } } }
    parts { name: "q" nodes { name: "n" shapes { sphere { radius: 2 } } shapes { sphere { radius: 1 } collision: true } } }
    nodes { name: "a" part: "p" } nodes { name: "b" part: "p" transform { scale { x: 3 } } }
    nodes { name: "c" part: "p" transform { scale { x: -1 } } } nodes { name: "d" part: "q" })",
           {{"t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 .25\nf 1/1 2/2 3/3\n"},
            {"wood.png", "pixels"}});
  const auto [copy, exported] = through_urdf(cell.skeleton, cell.skeleton.rest_pose);
  std::vector<std::string> types;
  types.reserve(exported.files.size());
  for (const ExportedFile& file : exported.files) types.push_back(files::extension_of(file.name));
  EXPECT_THAT(types, ElementsAre(".png", ".mtl", ".obj", ".stl", ".obj", ".stl", ".urdf"));
  EXPECT_EQ(copy.primitive("b/n").uvs, cell.primitive("b/n").uvs);
  EXPECT_EQ(copy.material(copy.mesh("b/n").materials.at(0)).texture.image.data->bytes, "pixels");
  EXPECT_TRUE(copy.node("a/n").shapes.at(1).collision);
  EXPECT_EQ(copy.node("d/n").shapes.size(), 2);
  // The mirrored triangle still faces up, without a negative scale.
  const Primitive& mirrored = copy.primitive("c/n");
  const auto corner = [&](int i) {
    return Eigen::Vector3f(&mirrored.positions[3 * mirrored.indices[i]]);
  };
  EXPECT_EQ((corner(1) - corner(0)).cross(corner(2) - corner(0)), Eigen::Vector3f(0, 0, 1));
  EXPECT_TRUE(copy.node("c/n").shapes[0].node_from_shape.matrix().isIdentity());
  EXPECT_THAT(copy.warnings, IsEmpty());
}

TEST(ExportUrdf, NamesStayText) {
  const auto [copy, exported] = through_urdf(R"(copyright: "A --> B\n<C>-"
    nodes { name: "a\"/><link name=\"b" } nodes { name: "é & <x>" parent: "a\"/><link name=\"b" })");
  EXPECT_THAT(copy.node_names(), ElementsAre("a\"/><link name=\"b", "é & <x>"));
  EXPECT_THAT(exported.files.back().bytes, HasSubstr("<!-- A - > B\n <C>- -->"));
}

TEST(ExportUrdf, WhatUrdfCannotSayIsNamed) {
  const PosedRig linkage = disturbed(load_posed(test::source_dir() / "examples/linkage.rig"));
  EXPECT_THAT(through_urdf(linkage.skeleton, linkage.pose).copy.warnings,
              AllOf(Contains(HasSubstr("closed loops are left open")),
                    Contains(HasSubstr("passive joints")), Contains(HasSubstr("holds no pose"))));
  EXPECT_THAT(through_urdf(R"(materials { name: "brass" metallic: 1 }
    nodes { name: "a" mass: 1 joint { continuous {} } shapes { plane {} material: "brass" } } nodes { name: "b" }
    exclusions { node: "a" other_node: "b" }
    clips { name: "spin" tracks { joint: "a" times: [0, 1] values: [0, 1] } })")
                  .copy.warnings,
              ElementsAre(HasSubstr("inertia tensors"), HasSubstr("clips are left out: 'spin'"),
                          HasSubstr("SRDF: 'a with b'"),
                          HasSubstr("base colour and its texture: 'brass'"), HasSubstr("slabs")));
}

TEST(ExportUrdf, RealRobotsAndSkinsSurvive) {
  SKIP_WITHOUT_DATA();
  int robots = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(test::data_dir() / "urdf")) {
    if (entry.path().extension() != ".urdf") continue;
    const PosedRig robot = disturbed(load_posed(entry.path()));
    const Loaded copy = through_urdf(robot.skeleton, robot.pose).copy;
    const PosedRig posed{copy.skeleton, carry_pose(robot.skeleton, robot.pose, copy.skeleton)};
    EXPECT_LE(pose_error(robot, posed), 1e-12) << entry.path();
    EXPECT_LE(urdf_vertex_gap(robot, posed), 1e-6) << entry.path();
    ++robots;
  }
  EXPECT_GE(robots, 8);
  const PosedRig man = load_posed(test::data_dir() / "gltf/CesiumMan.glb");
  const Loaded copy = through_urdf(man.skeleton, man.pose).copy;
  EXPECT_LE(urdf_vertex_gap(man, {copy.skeleton, copy.skeleton.rest_pose}), 1e-6);
  EXPECT_THAT(copy.warnings, Contains(HasSubstr("skinned and morphing meshes become rigid")));
}

}  // namespace
}  // namespace rigcast::formats
