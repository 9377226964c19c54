// Bodies, joints, geoms and masses. The numbers that are not plain are MuJoCo 3.12's.

#include <numbers>

#include "common/kinematics/fk.h"
#include "tests/unit/common/formats/mjcf/snippets.h"

namespace rigcast::formats {
namespace {

constexpr double kMjcfPi = std::numbers::pi;
constexpr const char* kMjcfTent = R"(vertex="0 0 0  1 0 0  0 2 0  0 0 3")";

TEST(MjcfBodies, EveryWayToGiveAnOrientation) {
  const Loaded model = load_mjcf(R"(
    <body name="quat" quat="2 0 0 2"/> <body name="axis" axisangle="0 0 2 90"/>
    <body name="euler" euler="0 20 40"/> <body name="xy" xyaxes="1 1 0 0 1 1"/>
    <body name="z" zaxis="0 1 1"/> <body name="down" zaxis="0 0 -1"/>)");
  EXPECT_THAT(model.world("quat"), is_turned_wxyz(1, 0, 0, 1));
  EXPECT_THAT(model.world("axis"), is_turned_wxyz(1, 0, 0, 1));
  EXPECT_THAT(model.world("euler"), is_turned_wxyz(0.92542, 0.05939, 0.16318, 0.33682));
  EXPECT_THAT(model.world("xy"), is_turned_wxyz(0.82047, 0.42471, 0.17592, 0.33985));
  EXPECT_THAT(model.world("z"), is_turned_wxyz(0.92388, -0.38268, 0, 0));
  EXPECT_THAT(model.world("down"), is_turned_wxyz(0, 1, 0, 0));
  EXPECT_THAT(model.warnings, IsEmpty());

  const Loaded fixed_axes = load_mjcf(R"(<body name="b" euler="1.5707963 1.5707963 0"/>)",
                                      R"(<compiler angle="radian" eulerseq="XYZ"/>)");
  EXPECT_THAT(fixed_axes.world("b"), is_turned_wxyz(0.5, 0.5, 0.5, -0.5));
}

TEST(MjcfBodies, JointsMoveInOrderAboutTheirAnchorsFromTheirReferences) {
  const Loaded model = load_mjcf(R"(
    <body name="b" pos="0 0 1">
      <body name="tip" pos="1 0 0"/>
      <joint name="rail" type="slide" axis="2 0 0" ref="0.5" range="0 3"/>
      <joint name="turn" pos="0 1 0" ref="90" range="-90 270"/>
    </body>)");
  EXPECT_THAT(model.skeleton.rest_pose, ElementsAre(0.5, kMjcfPi / 2));
  EXPECT_THAT(model.position("tip"), is_at(1, 0, 1));
  const Pose pose = model.pose({{"rail", 2.5}, {"turn", kMjcfPi}});
  EXPECT_THAT(model.position("b", pose), is_at(3, 1, 1));
  EXPECT_THAT(model.position("tip", pose), is_at(3, 2, 1));
  EXPECT_DOUBLE_EQ(model.joint("rail").limits[0].upper, 3);
  EXPECT_DOUBLE_EQ(model.joint("turn").limits[0].lower, -kMjcfPi / 2);
}

TEST(MjcfBodies, AFreeJointHoldsThePlaceInTheWorldAndABallTurnsAboutItsAnchor) {
  const Loaded model = load_mjcf(R"(
    <frame pos="1 0 0" euler="0 0 90"><body name="b" pos="1 0 0"><freejoint/>
      <body name="c"><joint name="ball" type="ball" pos="0 0 1" range="0 120"/></body>
    </body></frame>)");
  const double half = std::sqrt(0.5);
  EXPECT_THAT(model.joint("b").rest,
              Pointwise(DoubleNear(1e-12), std::vector{1., 1., 0., 0., 0., half, half}));
  EXPECT_THAT(model.position("c", {5, 0, 0, 0, 0, 0, 1, half, 0, 0, half}), is_at(5, 1, 1));
  EXPECT_DOUBLE_EQ(model.joint("ball").rotation_limits.swing_rad, 2 * kMjcfPi / 3);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("swing and its twist each")));
}

TEST(MjcfBodies, ARangeIsALimitUnlessItIsSwitchedOff) {
  const Loaded model = load_mjcf(R"(<body>
    <joint name="none"/> <joint name="off" range="0 9" limited="false"/>
    <joint name="zero" range="0 0"/> <joint name="open" type="slide" range="-inf 1e30"/></body>)");
  for (const char* name : {"none", "off", "zero"})
    EXPECT_EQ(model.joint(name).kind, JointKind::kContinuous);
  EXPECT_EQ(model.joint("open").limits[0].lower, -kUnbounded);
  EXPECT_EQ(model.joint("open").limits[0].upper, kUnbounded);
  EXPECT_REFUSED(load_mjcf(R"(<body><joint limited="true"/></body>)"), "needs a 'range'");
  EXPECT_REFUSED(
      load_mjcf(R"(<body><joint range="0 1"/></body>)", R"(<compiler autolimits="false"/>)"),
      "say whether it is 'limited'");
}

TEST(MjcfBodies, ClassesAreInheritedAndOverridden) {
  const Loaded model = load_mjcf(R"(
    <body name="plain"><geom/></body>
    <body name="a" childclass="big"><geom size="5"/><site name="s" quat="1 0 0 1"/>
      <frame><body name="b"><geom/></body></frame> <body name="c"><geom class="main"/></body>
    </body>)",
                                 R"(<default>
      <default class="big"><geom size="7 8"/><site euler="90 0 0"/></default>
      <geom type="box" size="1 2 3"/></default>)");
  const auto size_of = [&](const char* node) {
    return std::get<Box>(model.node(node).shapes[0].geometry).size;
  };
  EXPECT_THAT(size_of("plain"), is_at(2, 4, 6));
  EXPECT_THAT(size_of("a"), is_at(10, 16, 6));
  EXPECT_THAT(size_of("b"), is_at(14, 16, 6));
  EXPECT_THAT(size_of("c"), is_at(2, 4, 6));
  // In MuJoCo a class's angles beat an element's own quaternion.
  EXPECT_THAT(model.world("s"), is_turned_wxyz(1, 1, 0, 0));
}

TEST(MjcfBodies, TheFilesOwnNamesAreKept) {
  const Loaded model = load_mjcf(R"(
    <body><joint/><site/><site name="hand"/><site name="site_0"/>
      <body name="hand"><joint name="wrist" pos="1 0 0"/><body name="wrist_frame"/></body>
    </body><body name="body_1"><joint name="hand_fixed"/></body>)");
  EXPECT_THAT(model.node_names(), ElementsAre("body_1_2", "wrist_frame_2", "hand", "wrist_frame",
                                              "site_0_2", "hand_site", "site_0", "body_1"));
  EXPECT_EQ(model.joint("hand_fixed").kind, JointKind::kContinuous);
  EXPECT_EQ(model.joint("body_1_2").kind, JointKind::kContinuous);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("gets '_site' after its name: 'hand'")));
}

TEST(MjcfBodies, FaultsAreNamedByLineAndElement) {
  EXPECT_REFUSED(load_mjcf("\n<body name='b' pos='1,5 0 0'/>"),
                 "file 'm.xml': line 2: <body> 'b': attribute 'pos': '1,5' is not a number");
  EXPECT_REFUSED(load_mjcf("<body pos='1 2'/>"), "needs 3 numbers");
  EXPECT_REFUSED(load_mjcf("<body quat='1 0 0 0' euler='0 0 0'/>"), "give only one of");
  EXPECT_REFUSED(load_mjcf("<body quat='0 0 0 0'/>"), "zero quaternion");
  EXPECT_REFUSED(load_mjcf("<body><joint axis='0 0 0'/></body>"), "no length");
  EXPECT_REFUSED(load_mjcf("<body><joint type='screw'/></body>"), "none of free, ball");
  EXPECT_REFUSED(load_mjcf("<body><body><freejoint/></body></body>"), "directly in the world");
  EXPECT_REFUSED(load_mjcf("<body><freejoint/><joint/></body>"), "no other joint");
  EXPECT_REFUSED(load_mjcf("<body name='a'/><body name='a'/>"), "an earlier one is named 'a'");
  EXPECT_REFUSED(load_mjcf("<geom class='x' size='1'/>"), "no default class 'x'");
  EXPECT_REFUSED(load_mjcf("<geom type='box' size='1'/>"), "needs 3 numbers above 0");
  EXPECT_REFUSED(load_mjcf("<geom type='mesh' mesh='x'/>"), "no mesh 'x'");
  EXPECT_REFUSED(load_mjcf("<body/>", "<compiler coordinate='global'/>"), "global coordinates");
  EXPECT_REFUSED(load_mjcf(""), "no body, geom or site");
}

TEST(MjcfBodies, WhatIsLeftOutIsNamed) {
  const Loaded model = load_mjcf(R"(<body name="b" postion="1 0 0"><light name="sun"/><goem/>
    <composite type="cable"/><geom name="hill" type="hfield" hfield="h"/></body>)");
  EXPECT_THAT(model.warnings,
              ::testing::UnorderedElementsAre(
                  "file 'm.xml': the unknown attribute 'postion' is ignored: 'b'",
                  HasSubstr("lights are left out: 'sun'"), HasSubstr("left out: <goem> on line 1"),
                  HasSubstr("composite and flexible"),
                  AllOf(HasSubstr("height fields"), HasSubstr("'hill'"))));
}

TEST(MjcfGeoms, FromToSetsLengthAndPlace) {
  const Loaded model = load_mjcf(R"(<geom type="box" size="1 2 3" fromto="0 0 0 1 2 3"/>
                                    <geom type="capsule" size="1 7" fromto="0 0 3 0 0 0"/>)");
  const std::vector<Shape>& shapes = model.node("world").shapes;
  EXPECT_THAT(std::get<Box>(shapes[0].geometry).size, is_at(2, 2, std::sqrt(14)));
  EXPECT_THAT(shapes[0].node_from_shape, is_turned_wxyz(0.31481, 0.84895, -0.42447, 0));
  EXPECT_THAT(Eigen::Vector3d(shapes[0].node_from_shape.translation()), is_at(0.5, 1, 1.5));
  EXPECT_DOUBLE_EQ(std::get<Capsule>(shapes[2].geometry).length, 3);
}

TEST(MjcfGeoms, GroupsSayWhatIsDrawnAndMasksWhatCollides) {
  const Loaded model = load_mjcf(R"(
    <body name="both"><geom size="1"/></body>
    <body name="drawn"><geom size="1" group="2" contype="0" conaffinity="0"/></body>
    <body name="solid"><geom name="s" size="1" group="3"/></body>
    <body name="clear"><geom size="1" rgba="1 1 1 0"/></body>
    <body name="paired"><geom name="p" size="1" group="3" contype="0" conaffinity="0"/></body>)",
                                 R"(<contact><pair geom1="s" geom2="p"/></contact>)");
  const auto collides = [](bool wanted) { return ::testing::Field(&Shape::collision, wanted); };
  EXPECT_THAT(model.node("both").shapes, ElementsAre(collides(false), collides(true)));
  EXPECT_THAT(model.node("drawn").shapes, ElementsAre(collides(false)));
  for (const char* node : {"solid", "clear", "paired"}) {
    EXPECT_THAT(model.node(node).shapes, ElementsAre(collides(true))) << node;
  }
}

TEST(MjcfGeoms, AFloorDoesNotSetTheSize) {
  const Loaded model = load_mjcf(R"(<geom type="plane" size="40 40 1"/>
    <geom type="plane" size="1 1 1" zaxis="1 0 0"/>)");
  EXPECT_TRUE(std::holds_alternative<Plane>(model.node("world").shapes[0].geometry));
  EXPECT_TRUE(std::holds_alternative<Rectangle>(model.node("world").shapes[2].geometry));
  EXPECT_NEAR(model.skeleton.size, std::sqrt(8), 1e-9);
}

TEST(MjcfGeoms, AGeomsOwnColourOverridesItsMaterials) {
  const Loaded model =
      load_mjcf(R"(<geom size="1" material="m"/><geom size="1" material="m" rgba="0 0 1 1"/>)",
                R"(<compiler texturedir="art"/><asset><texture type="2d" file="wood.png"/>
         <material name="m" rgba="1 0 0 1" metallic="1" texture="wood"/></asset>)",
                {{"art/wood.png", "pixels"}});
  const Material& own = model.material(model.node("world").shapes[2].material);
  EXPECT_EQ(model.material("m").color_srgb, Eigen::Vector4d(1, 0, 0, 1));
  EXPECT_EQ(own.color_srgb, Eigen::Vector4d(0, 0, 1, 1));
  EXPECT_EQ(own.metallic, 1);
  ASSERT_TRUE(own.texture.image.data);
  EXPECT_EQ(own.texture.image.data->bytes, "pixels");
}

TEST(MjcfGeoms, AMeshOfVerticesIsTheirHullPlacedByItsReferenceFrameAndScale) {
  const Loaded model = load_mjcf(
      R"(<body name="b"><geom type="mesh" mesh="m"/></body>)",
      R"(<asset><mesh name="m" vertex="0 0 0  1 0 0  0 2 0  0 0 3  .1 .1 .1" inertia="exact"
          refpos="1 0 0" refquat="1 0 0 1" scale="1 2 3"/></asset>)");
  EXPECT_EQ(model.primitive("b").indices.size(), 12);
  EXPECT_THAT(model.node("b").shapes[0].node_from_shape * Eigen::Vector3d(0, 0, 3), is_at(0, 2, 9));
  EXPECT_NEAR(model.node("b").mass_kg, 6000, 1e-9);
  EXPECT_THAT(model.node("b").center_of_mass, is_at(0.5, 1.5, 2.25));
  EXPECT_REFUSED(load_mjcf("<geom type='mesh' mesh='m'/>",
                           "<asset><mesh name='m' vertex='0 0 0 1 0 0 0 1 0 1 1 0'/></asset>"),
                 "span a volume");
}

TEST(MjcfGeoms, APrimitiveThatNamesAMeshIsFittedToIt) {
  const auto fitted = [](const std::string& type, const std::string& compiler) {
    const std::string sections =
        fmt::format("<compiler {}/><asset><mesh name='m' {}/></asset>", compiler, kMjcfTent);
    return load_mjcf("<geom mesh='m' type='" + type + "'/>", sections).node("world").shapes[0];
  };
  const Shape capsule = fitted("capsule", "");
  EXPECT_NEAR(std::get<Capsule>(capsule.geometry).radius, 0.44982, 1e-5);
  EXPECT_NEAR(std::get<Capsule>(capsule.geometry).length / 2, 0.82306, 1e-5);
  EXPECT_THAT(Eigen::Vector3d(capsule.node_from_shape.translation()), is_at(0.25, 0.5, 0.75));
  const Shape box = fitted("box", "fitaabb='true'");
  EXPECT_TRUE(std::get<Box>(box.geometry)
                  .size.isApprox(2 * Eigen::Vector3d(0.46974, 1.06847, 1.73465), 1e-5));
  EXPECT_TRUE(
      box.node_from_shape.translation().isApprox(Eigen::Vector3d(0.1049, 0.45152, 1.32453), 1e-4));
}

TEST(MjcfMasses, ComeFromTheInertialOrElseFromTheGeoms) {
  const std::string world = R"(
    <body name="given"><geom type="box" size="1 1 1" density="1"/><inertial pos="1 0 0" mass="2"/></body>
    <body name="summed"><geom size="1" mass="1"/><geom size="1" mass="3" pos="0 4 0"/>
      <geom size="1" mass="9" group="4"/></body>
    <body name="capsule"><geom type="capsule" size="1 2" density="3"/></body>
    <body name="shell"><geom type="cylinder" size="1 2" density="1" shellinertia="true"/></body>)";
  const Loaded model = load_mjcf(world, "<compiler inertiagrouprange='0 3'/>");
  EXPECT_EQ(model.node("given").mass_kg, 2);
  EXPECT_THAT(model.node("given").center_of_mass, is_at(1, 0, 0));
  EXPECT_EQ(model.node("summed").mass_kg, 4);
  EXPECT_THAT(model.node("summed").center_of_mass, is_at(0, 3, 0));
  EXPECT_NEAR(model.node("capsule").mass_kg, 16 * kMjcfPi, 1e-12);
  EXPECT_NEAR(model.node("shell").mass_kg, 10 * kMjcfPi, 1e-12);
  EXPECT_EQ(load_mjcf(world, "<compiler inertiafromgeom='true'/>").node("given").mass_kg, 8);
  const Loaded scaled =
      load_mjcf(world, "<compiler inertiafromgeom='false' boundmass='1' settotalmass='10'/>");
  EXPECT_DOUBLE_EQ(scaled.node("given").mass_kg, 4);
  EXPECT_DOUBLE_EQ(scaled.node("shell").mass_kg, 2);
}

}  // namespace
}  // namespace rigcast::formats
