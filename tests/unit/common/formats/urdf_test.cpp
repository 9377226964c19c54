#include <clocale>
#include <cstdlib>
#include <numbers>

#include "tests/support/paths.h"
#include "tests/unit/common/formats/fbx/draft.h"
#include "tests/unit/common/formats/gltf_draft.h"
#include "tests/unit/common/formats/posed_vertices.h"

namespace rigcast::formats {
namespace {

Loaded robot(const std::string& body, const Files& others = {}, const ImportOptions& options = {}) {
  return load("r.urdf", "<robot name='r'>\n" + body + "</robot>", others, options);
}

// A link, and a joint of the same name that leads to it.
std::string jointed(const std::string& name, const std::string& type, const std::string& inner,
                    const std::string& parent = "base") {
  return fmt::format(
      "<link name='{0}'/><joint name='{0}' type='{1}'><parent link='{2}'/><child link='{0}'/>{3}"
      "</joint>\n",
      name, type, parent, inner);
}

Loaded one_joint(const std::string& type, const std::string& inner) {
  return robot("<link name='base'/>\n" + jointed("j", type, inner));
}

std::string slider(const std::string& name, const std::string& inner = "") {
  return jointed(name, "prismatic", "<limit lower='-0.4' upper='0.4'/>" + inner);
}

Loaded one_visual(const std::string& geometry, const Files& others = {}) {
  return robot("<link name='base'><visual><geometry>" + geometry +
                   "</geometry><material name='red'><color rgba='1 0 0 1'/></material>"
                   "</visual></link>",
               others);
}

TEST(Urdf, OriginIsRollPitchYawAboutFixedAxes) {
  const Loaded arm =
      one_joint("fixed", "<origin xyz='1 2 3' rpy='1.57079632679 0 1.57079632679'/>");
  EXPECT_THAT(arm.world("j") * Eigen::Vector3d(1, 0, 0), is_at(1, 3, 3));
  EXPECT_THAT(arm.world("j") * Eigen::Vector3d(0, 1, 0), is_at(1, 2, 4));
  EXPECT_EQ(arm.skeleton.rig->up_axis, UpAxis::kZ);
  EXPECT_EQ(arm.skeleton.rig->metres_per_unit, 1);
}

TEST(Urdf, OriginMayBeAQuaternion) {
  const Loaded arm = one_joint("fixed", "<origin quat_xyzw='0 0 1 1'/>");
  EXPECT_THAT(arm.world("j") * Eigen::Vector3d(1, 0, 0), is_at(0, 1, 0));
}

TEST(Urdf, MimicChainsInAnyOrder) {
  std::vector<std::string> joints{slider("a"),
                                  slider("b", "<mimic joint='a' multiplier='2' offset='0.1'/>"),
                                  slider("c", "<mimic joint='b' multiplier='-1' offset='0.2'/>")};
  do {
    const Loaded arm = robot(joints[0] + joints[1] + joints[2] + "<link name='base'/>");
    EXPECT_THAT(arm.position("b", arm.pose({{"a", 0.3}})), is_at(0.7, 0, 0));
    EXPECT_THAT(arm.position("c", arm.pose({{"a", 0.3}})), is_at(-0.5, 0, 0));
  } while (std::next_permutation(joints.begin(), joints.end()));
}

TEST(Urdf, MimicThatCannotBeFollowedIsNoMimic) {
  const std::string others = jointed("weld", "fixed", "") + jointed("hip", "spherical", "");
  const Files reasons{{"joint='ghost'", "there is no joint 'ghost'"},
                      {"", "it names no joint"},
                      {"joint='weld'", "its leader 'weld' is a fixed joint"},
                      {"joint='hip'", "its leader 'hip' is a ball joint"},
                      {"joint='a'", "following 'a' would make a cycle"}};
  for (const auto& [attribute, reason] : reasons) {
    const Loaded arm = robot(
        fmt::format("<link name='base'/>{}{}", slider("a", "<mimic " + attribute + "/>"), others));
    EXPECT_THAT(arm.position("a", arm.pose({{"a", 0.3}})), is_at(0.3, 0, 0));
    EXPECT_THAT(arm.warnings,
                ElementsAre(AllOf(HasSubstr("file 'r.urdf': line 2: <mimic> in joint 'a'"),
                                  HasSubstr(reason))));
  }
  const Loaded pair = robot("<link name='base'/>" + slider("left", "<mimic joint='right'/>") +
                            slider("right", "<mimic joint='left'/>"));
  EXPECT_THAT(pair.position("left", pair.pose({{"right", 0.3}})), is_at(0.3, 0, 0));
  EXPECT_THAT(pair.warnings, ElementsAre(HasSubstr("in joint 'right': following 'left'")));
}

TEST(Urdf, MimicThatLeavesItsOwnLimitsGetsAWarning) {
  const std::string leader = "<link name='base'/>" + slider("a");
  EXPECT_THAT(robot(leader + slider("b", "<mimic joint='a' multiplier='-1'/>")).warnings,
              IsEmpty());
  const Loaded arm = robot(leader + slider("c", "<mimic joint='b' multiplier='5'/>") +
                           slider("b", "<mimic joint='a' multiplier='0.5'/>"));
  EXPECT_THAT(arm.warnings, ElementsAre(AllOf(HasSubstr("joint 'c'"), HasSubstr("from -1 to 1"))));
}

TEST(Urdf, AxisOfAnyLengthAndZeroMakesAFixedJoint) {
  const Loaded arm = robot("<link name='base'/>" + slider("j", "<axis xyz='0 0 2'/>"));
  EXPECT_THAT(arm.position("j", arm.pose({{"j", 0.1}})), is_at(0, 0, 0.1));
  EXPECT_THAT(one_joint("fixed", "<axis xyz='0 0 0'/>").warnings, IsEmpty());
  const Loaded stuck = one_joint("continuous", "<axis xyz='0 0 0'/><limit velocity='1'/>");
  EXPECT_EQ(stuck.skeleton.dofs, 0);
  EXPECT_THAT(stuck.warnings, ElementsAre(HasSubstr("line 3: <axis> in joint 'j': it is zero")));
}

TEST(Urdf, ContinuousJointIsAlwaysUnbounded) {
  for (const char* limit :
       {"", "<limit effort='1' velocity='1'/>", "<limit lower='-1' upper='1'/>"}) {
    const Range range = one_joint("continuous", limit).joint("j").limits[0];
    EXPECT_EQ(range.lower, -kUnbounded);
    EXPECT_EQ(range.upper, kUnbounded);
  }
}

TEST(Urdf, Limits) {
  EXPECT_THAT(one_joint("revolute", "<limit lower='-3' upper='-0.5'/>").skeleton.rest_pose,
              ElementsAre(-0.5));
  EXPECT_EQ(one_joint("revolute", "<limit lower='-1e16' upper='1e16'/>").joint("j").limits[0].upper,
            kUnbounded);
  EXPECT_THAT(one_joint("revolute", "<limit/>").warnings, ElementsAre(HasSubstr("held at 0")));
}

TEST(Urdf, OtherToolsWaysToSayNoLimit) {
  const Files warnings{{"", "it has no <limit>"},
                       {"<limit lower='0' upper='-1'/>", "'lower' (0) is above 'upper' (-1)"},
                       {"<limit lower='-inf' upper='Inf' velocity='inf'/>", ""}};
  for (const auto& [limit, warning] : warnings) {
    const Loaded arm = one_joint("revolute", limit);
    EXPECT_EQ(arm.joint("j").limits[0].lower, -kUnbounded);
    EXPECT_EQ(arm.joint("j").limits[0].upper, kUnbounded);
    ASSERT_EQ(arm.warnings.size(), warning.empty() ? 0 : 1) << limit;
    EXPECT_THAT(arm.warnings, testing::Each(HasSubstr(warning)));
  }
}

TEST(Urdf, SafetyLimitsApplyOnRequestAndOtherwiseGetAWarning) {
  const auto with_soft = [](const std::string& limits, bool applied) {
    return robot("<link name='base'/>" + slider("j", "<safety_controller " + limits + "/>"), {},
                 {.safety_limits = applied});
  };
  const std::string narrower = "soft_lower_limit='0.1' soft_upper_limit='9'";
  const Loaded hard = with_soft(narrower, false);
  EXPECT_EQ(hard.joint("j").limits[0].lower, -0.4);
  EXPECT_THAT(hard.warnings, ElementsAre(AllOf(HasSubstr("of j "), HasSubstr("--safety-limits"))));
  const Loaded soft = with_soft(narrower, true);
  EXPECT_EQ(soft.joint("j").limits[0].lower, 0.1);
  EXPECT_EQ(soft.joint("j").limits[0].upper, 0.4);
  EXPECT_THAT(soft.warnings, IsEmpty());
  EXPECT_THAT(with_soft("soft_lower_limit='-0.4' k_velocity='1'", false).warnings, IsEmpty());
  const Loaded apart = with_soft("soft_lower_limit='1' soft_upper_limit='2'", true);
  EXPECT_EQ(apart.joint("j").limits[0].upper, 0.4);
  EXPECT_THAT(apart.warnings, ElementsAre(HasSubstr("the <safety_controller> is left out")));
}

TEST(Urdf, WhatIsDroppedGetsAWarning) {
  const std::string range = "<axis xyz='0 0 1'/><limit lower='-1' upper='1'/>";
  for (const char* type : {"planar", "continuous", "floating", "spherical"}) {
    EXPECT_THAT(one_joint(type, range).warnings,
                ElementsAre(HasSubstr("limits of j are left out")));
  }
  EXPECT_THAT(one_joint("continuous", "<limit lower='0' upper='0'/>").warnings, IsEmpty());
  EXPECT_THAT(one_joint("planar", "").warnings, ElementsAre(HasSubstr("the plane of y and z")));
  EXPECT_THAT(one_joint("fixed", "<orgin xyz='1 0 0'/><origin/><origin/><dynamics/>").warnings,
              ElementsAre(HasSubstr("left out: <orgin> in <joint> (first on line 3), a second "
                                    "<origin> in <joint> (first on line 3)")));
  EXPECT_THAT(robot("<link name='a'><drake:note/></link><gazebo><x/></gazebo><frame/>").warnings,
              ElementsAre(testing::EndsWith("left out: <frame> in <robot> (first on line 2)")));
}

TEST(Urdf, UndeclaredWorldIsTheRoot) {
  const Loaded pair = robot(jointed("a", "fixed", "<origin xyz='0 0 2'/>", "world") +
                            jointed("b", "fixed", "<origin xyz='3, 0, 0'/>", "world"));
  EXPECT_THAT(pair.node_names(), ElementsAre("world", "a", "b"));
  EXPECT_THAT(pair.position("a"), is_at(0, 0, 2));
  EXPECT_THAT(pair.position("b"), is_at(3, 0, 0));
  EXPECT_THAT(pair.warnings, ElementsAre(HasSubstr("there is no link 'world'")));
}

TEST(Urdf, SeveralRootsOrParentsLoadWithAWarning) {
  EXPECT_THAT(robot("<link name='base'/><link name='stray'/>").warnings,
              ElementsAre(HasSubstr("the links 'base', 'stray', so each is a root")));
  const Loaded loop =
      robot("<link name='base'/>" + slider("a") + slider("b") +
            "<joint name='k' type='fixed'><parent link='a'/><child link='b'/></joint>");
  EXPECT_EQ(loop.node("b").parent, "base");
  EXPECT_THAT(loop.warnings, ElementsAre(HasSubstr("joint 'k': link 'b' already has the parent")));
}

TEST(Urdf, DrakesJointsAndShapes) {
  const Loaded arm = robot(R"(<link name='base'/><link name='hand'>
    <visual><geometry><drake:ellipsoid a='1' b='2' c='3'/></geometry></visual>
    <collision><geometry><drake:capsule radius='1' length='2'/></geometry></collision></link>
    <drake:joint name='wrist' type='universal'><parent link='base'/><child link='hand'/></drake:joint>)");
  EXPECT_THAT(arm.warnings, IsEmpty());
  EXPECT_THAT(std::get<Ellipsoid>(arm.node("hand").shapes.at(0).geometry).radii, is_at(1, 2, 3));
  EXPECT_EQ(std::get<Capsule>(arm.node("hand").shapes.at(1).geometry).length, 2);
  EXPECT_THAT(arm.world("hand", {0, std::numbers::pi / 2}) * Eigen::Vector3d(0, 0, 1),
              is_at(1, 0, 0));
}

TEST(Urdf, DeclarationAfterALicenceAndTextAfterTheRobot) {
  for (const char* text :
       {"<!-- Licence -->\n<?xml version='1.0'?>\n<robot><link name='a'/></robot>",
        "<robot><link name='a'/></robot>\n-->"}) {
    const Loaded arm = load("r.urdf", text);
    EXPECT_THAT(arm.node_names(), ElementsAre("a"));
    EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("is left out")));
  }
}

TEST(Urdf, AFaultCostsOnlyItsElement) {
  const auto visual = [](const std::string& shape, const std::string& more = "") {
    return "<visual><geometry>" + shape + "</geometry>" + more + "</visual>";
  };
  const std::string ball = "<sphere radius='1'/>";
  for (const std::string& faulty :
       {visual("<box size='1 1'/>"), visual("<sphere radius='-1'/>"), visual("<mesh/>"),
        visual("<cylinder radius='nan' length='1'/>"),
        visual("<mesh filename='a.obj' scale='1 1'/>"), visual("<mesh filename='a&#1;.obj'/>"),
        visual(ball, "<origin xyz='1e99 0 0'/>"),
        replaced(visual(ball, "<origin rpy='0'/>"), "visual", "collision"),
        std::string("<inertial><mass value='-1'/></inertial>"),
        std::string("<inertial><mass/></inertial>"),
        std::string("<inertial><mass value='1'/><origin xyz='x'/></inertial>")}) {
    const Loaded arm = robot("<link name='base'>" + faulty + visual(ball) + "</link>");
    EXPECT_EQ(arm.node("base").shapes.size(), 1) << faulty;
    EXPECT_EQ(arm.node("base").mass_kg, 0);
    EXPECT_THAT(arm.warnings,
                ElementsAre(AllOf(HasSubstr("in link 'base'"), HasSubstr("is left out"))));
  }
  const Loaded plain =
      robot("<link name='base'>" +
            visual(ball, "<material name='m'><color rgba='red'/></material>") + "</link>");
  EXPECT_EQ(plain.node("base").shapes.at(0).material, "");
  EXPECT_THAT(plain.warnings, ElementsAre(HasSubstr("the <material> is left out")));
  const Loaded red = robot("<material name='m'><color rgba='1 0 0'/></material><link name='base'>" +
                           visual(ball, "<material name='m'/>") + "</link>");
  EXPECT_EQ(red.material("m").color_srgb, Eigen::Vector4d(1, 0, 0, 1));
}

TEST(Urdf, PlanarAndFloatingJoints) {
  const Loaded planar = one_joint("planar", "<axis xyz='0 0 1'/>");
  EXPECT_THAT(planar.world("j", {1, 2, std::numbers::pi / 2}) * Eigen::Vector3d(1, 0, 0),
              is_at(1, 3, 0));
  const Loaded floating = one_joint("floating", "");
  EXPECT_EQ(floating.skeleton.dofs, 6);
  EXPECT_TRUE(floating.joint("j").motion_root);
}

TEST(Urdf, NumbersDoNotFollowTheLocale) {
  const test::TempDir dir;
  const auto source = dir.write("source", "LC_NUMERIC\ncopy \"de_DE\"\nEND LC_NUMERIC\n");
  // It warns of the categories left out, so its status says nothing.
  // NOLINTNEXTLINE(bugprone-command-processor)
  std::ignore = std::system(
      fmt::format("localedef -c --quiet -i '{}' '{}/comma'", source.string(), dir.path().string())
          .c_str());
  setenv("LOCPATH", dir.path().c_str(), 1);
  const bool switched = std::setlocale(LC_NUMERIC, "comma") != nullptr;
  unsetenv("LOCPATH");
  if (!switched) GTEST_SKIP() << "the locales package is not installed";
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_THAT(one_joint("fixed", "<origin xyz='0.5 +1.25 -2e-1'/>").position("j"),
              is_at(0.5, 1.25, -0.2));
  std::setlocale(LC_NUMERIC, "C");
}

TEST(Urdf, BadNumbersNameTheirAttribute) {
  EXPECT_REFUSED(one_joint("fixed", "<origin xyz='0,5 0 0'/>"),
                 "file 'r.urdf': line 3: <origin> in joint 'j': attribute 'xyz': '0,5' is not");
  EXPECT_REFUSED(one_joint("fixed", "<origin rpy='0 0'/>"), "'rpy' needs 3 numbers");
  EXPECT_REFUSED(one_joint("revolute", "<limit lower='nan'/>"), "'lower': 'nan' is not a number");
}

TEST(Urdf, BadStructureIsNamed) {
  const std::string base = "<link name='base'/>";
  EXPECT_REFUSED(robot(""), "no <link>");
  EXPECT_REFUSED(robot(base + base), "an earlier link has this name");
  EXPECT_REFUSED(robot(base + jointed("j", "fixed", "", "bas")), "did you mean 'base'");
  EXPECT_REFUSED(one_joint("hinge", ""), "type 'hinge'");
  EXPECT_REFUSED(robot(base + jointed("x", "fixed", "", "y") + jointed("y", "fixed", "", "x")),
                 "cycle");
  EXPECT_REFUSED(robot("\n<link name='a'>"), "not well-formed XML");
  EXPECT_REFUSED(load("r.urdf", "<sdf/>"), "outermost element is <robot>");
  EXPECT_REFUSED(load("r.urdf", " \n"), "it is empty");
}

TEST(Urdf, XacroIsRefused) {
  EXPECT_REFUSED(robot("<xacro:include filename='a.xacro'/>"), "run xacro first");
  EXPECT_REFUSED(robot("<link name='base'/><xacro:arm side='left'/>"), "run xacro first");
  EXPECT_REFUSED(one_joint("fixed", "<origin xyz='${width / 2} 0 0'/>"), "run xacro first");
  EXPECT_REFUSED(load("r.urdf.xacro", "<robot xmlns:xacro='x'><macro name='m'/></robot>"),
                 "run xacro first");
  EXPECT_EQ(load("r.urdf", "<robot xmlns:xacro='x'><link name='a'/></robot>").node_names().size(),
            1);
}

TEST(Urdf, FileAsWindowsSavesIt) {
  const Loaded arm =
      load("MON BRAS.URDF",
           "\xEF\xBB\xBF\r\n<?xml version=\"1.0\"?>\r\n<robot>\r\n\t<link name='base'/>" +
               jointed("épaule", "fixed", "<origin xyz=' 1\t2\r\n3 '/>") + "</robot>");
  EXPECT_THAT(arm.position("épaule"), is_at(1, 2, 3));
  EXPECT_REFUSED(load("r.urdf", std::string("\xFF\xFE<\0r\0o\0", 8)), "save it as UTF-8");
  EXPECT_REFUSED(robot("<link name='\xE9paule'/>"), "save the file as UTF-8");
}

TEST(Urdf, ShapesAndMass) {
  const Loaded arm = robot(R"(<link name='base'>
    <inertial><origin xyz='0 0 0.25'/><mass value='3'/></inertial>
    <collision><geometry><sphere radius='2'/></geometry></collision>
    <visual><origin xyz='0 0 1'/><geometry><box size='1 2 3'/></geometry></visual>
    <visual><geometry><cylinder radius='0.5' length='4'/></geometry></visual>
    <visual><geometry><torus/></geometry></visual></link>)");
  const Node& base = arm.node("base");
  EXPECT_EQ(base.mass_kg, 3);
  EXPECT_THAT(base.center_of_mass, is_at(0, 0, 0.25));
  ASSERT_EQ(base.shapes.size(), 3);
  EXPECT_THAT(std::get<Box>(base.shapes[0].geometry).size, is_at(1, 2, 3));
  EXPECT_EQ(base.shapes[0].node_from_shape.translation().z(), 1);
  EXPECT_EQ(std::get<Cylinder>(base.shapes[1].geometry).length, 4);
  EXPECT_FALSE(base.shapes[1].collision);
  EXPECT_TRUE(base.shapes[2].collision);
  EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("line 7: <torus> in link 'base'")));
}

TEST(Urdf, MaterialsNamedLaterOrNotAtAll) {
  const auto ball = [](const std::string& material) {
    return "<visual><geometry><sphere radius='1'/></geometry>" + material + "</visual>";
  };
  const Loaded arm = robot(
      "<link name='base'>" + ball("<material name='wood'/>") +
          ball("<material name=''><color rgba='1 0 0 1'/></material>") +
          ball("<material name=''><color rgba='0 1 0 0.5'/></material>") +
          "</link><material name='wood'><texture filename='package://p/wood.png'/></material>",
      {{"package://p/wood.png", "pixels"}});
  const auto& shapes = arm.node("base").shapes;
  EXPECT_EQ(arm.material(shapes.at(0).material).texture.image.data->bytes, "pixels");
  EXPECT_EQ(arm.material(shapes.at(1).material).color_srgb, Eigen::Vector4d(1, 0, 0, 1));
  EXPECT_EQ(arm.material(shapes.at(2).material).color_srgb, Eigen::Vector4d(0, 1, 0, 0.5));
}

TEST(Urdf, VisualsMaterialShowsOnlyWhereTheMeshHasNone) {
  const std::string mesh = "<mesh filename='a.obj'/>";
  EXPECT_EQ(one_visual(mesh, {{"a.obj", kTriangleObj}}).node("base").shapes[0].material, "red");
  const Loaded partly = one_visual(
      mesh, {{"a.obj", std::string(kTriangleObj) + "mtllib a.mtl\nusemtl blue\nf 3 2 1\n"},
             {"a.mtl", "newmtl blue\nKd 0 0 1\n"}});
  EXPECT_EQ(partly.node("base").shapes[0].material, "");
  EXPECT_THAT(partly.mesh("base").materials, ElementsAre("red", "a.obj#blue"));
}

TEST(Urdf, MirroringScaleIsLeftToTheShape) {
  const Loaded arm =
      one_visual("<mesh filename='a.obj' scale='1 -1 1'/>", {{"a.obj", kTriangleObj}});
  EXPECT_EQ(arm.node("base").shapes[0].node_from_shape.linear().determinant(), -1);
  EXPECT_THAT(arm.primitive("base").indices, ElementsAre(0, 1, 2));
  EXPECT_EQ(arm.skeleton.rest_bounds.min().y(), -1);
}

TEST(Urdf, ScaleOfOneNumberIsUniform) {
  const Loaded arm = one_visual("<mesh filename='a.obj' scale='0.5'/>", {{"a.obj", kTriangleObj}});
  EXPECT_THAT(arm.skeleton.rest_bounds.max(), is_at(0.5, 0.5, 0));
  EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("'scale' has one number")));
}

Loaded gltf_as_mesh(const GltfDraft& draft, const ImportOptions& options = {}) {
  return robot(
      "<link name='base'><visual><origin xyz='0 0 1'/><geometry>"
      "<mesh filename='a.GLTF' scale='1 2 3'/></geometry></visual></link>",
      {{"a.GLTF", draft.root.dump()}, {"data.bin", draft.data}}, options);
}

TEST(Urdf, GltfMeshIsTurnedToZUpBeforeItIsScaled) {
  EXPECT_THAT(gltf_as_mesh(gltf_triangle()).skeleton.rest_bounds.max(), is_at(1, 0, 4));
  EXPECT_THAT(gltf_as_mesh(gltf_triangle(), {.keep_gltf_axes = true}).skeleton.rest_bounds.max(),
              is_at(1, 2, 1));
}

TEST(Urdf, GltfMeshIsMorphedAndSkinned) {
  GltfDraft draft = gltf_triangle(R"({"skins": [{"joints": [2]}], "nodes": [
    {"mesh": 0, "skin": 0, "weights": [0.5], "translation": [9, 9, 9]},
    {"scale": [2, 2, 2], "children": [2]}, {"rotation": [0.70710678, 0, 0, 0.70710678]}]})");
  nlohmann::json attributes = draft.primitive()["attributes"];
  attributes["NORMAL"] = draft.add(3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
  attributes["JOINTS_0"] = draft.add(4, std::vector<std::uint8_t>(12));
  attributes["WEIGHTS_0"] = draft.add(4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  draft.primitive()["attributes"] = attributes;
  draft.primitive()["targets"][0]["POSITION"] = draft.add(3, {0, 0, 0, 4, 0, 0, 0, 0, 0});
  const Loaded arm = gltf_as_mesh(draft);
  const Primitive& primitive = arm.primitive("base");
  EXPECT_THAT(primitive.positions,
              Pointwise(FloatNear(1e-5), std::vector<float>{0, 0, 0, 6, 0, 0, 0, 0, 2}));
  EXPECT_NEAR(primitive.normals.at(1), -1, 1e-5);
}

TEST(Urdf, WindowsPathIsTriedBesideTheFileAndThenWhole) {
  const Loaded arm = one_visual(R"(<mesh filename='C:\bot\meshes\a.obj'/>)",
                                {{"file:///bot/meshes/a.obj", kTriangleObj}});
  EXPECT_THAT(arm.rounds,
              ElementsAre(ElementsAre("a.obj"), ElementsAre("file:///bot/meshes/a.obj")));
  EXPECT_THAT(arm.warnings, IsEmpty());
}

TEST(Urdf, MissingOrUnreadableMeshCostsAWarning) {
  const Loaded missing = one_visual("<mesh filename='package:///p/a.stl'/>");
  EXPECT_THAT(missing.warnings,
              ElementsAre(AllOf(HasSubstr("mesh 'package://p/a.stl' was not found"),
                                HasSubstr("tried /nowhere/"))));
  EXPECT_EQ(missing.mesh("base").asset.data, nullptr);
  EXPECT_THAT(one_visual("<mesh filename='a.dae'/>", {{"a.dae", "junk"}}).warnings,
              ElementsAre(HasSubstr("mesh 'a.dae' is left out")));
  const Loaded unknown = one_visual("<mesh filename='notes.txt'/>");
  EXPECT_THAT(unknown.rounds, IsEmpty());
  EXPECT_THAT(unknown.warnings, ElementsAre(HasSubstr("not of a known model")));
}

TEST(Urdf, ALeftoverXacroDefinitionCostsNothing) {
  EXPECT_THAT(robot("<link name='a'/><xacro:property name='x' value='1'/>").warnings,
              ElementsAre(HasSubstr("left out: <xacro:property>")));
}

TEST(Urdf, RollPitchYawComesBeforeAQuaternion) {
  const Loaded arm = one_joint("fixed", "<origin rpy='0 0 0' quat_xyzw='0 0 1 1'/>");
  EXPECT_THAT(arm.world("j") * Eigen::Vector3d(1, 0, 0), is_at(1, 0, 0));
  EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("'quat_xyzw' is left out")));
}

TEST(Urdf, SpacesAroundANameCountOnlyWhereTheyTellLinksApart) {
  const Loaded arm =
      robot("<link name='base '/><link name='b '/>" + jointed("b", "fixed", "") +
            "<joint name='k' type='fixed'><parent link='b'/><child link='b '/></joint>");
  EXPECT_THAT(arm.node_names(), ElementsAre("base", "b", "b "));
  EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("only spaces")));
}

TEST(Urdf, ANameInAnotherEncodingIsToldTheCure) {
  EXPECT_REFUSED(
      load("r.urdf",
           "<?xml version='1.0' encoding='ISO-8859-1'?><robot><link name='\xE9'/></robot>"),
      "iconv -f");
}

TEST(Urdf, AMeshMayBeFbxInItsOwnUnitOrVrm) {
  FbxDraft centimetres;
  centimetres.triangle(centimetres.model("n", fbx_property("Lcl Translation", "0,0,100")));
  EXPECT_THAT(
      posed_vertices(one_visual("<mesh filename='a.fbx'/>", {{"a.fbx", centimetres.text()}})),
      ElementsAre(is_at(0, 0, 1), is_at(0.01, 0, 1), is_at(0, 0.01, 1)));
  const GltfDraft avatar = gltf_triangle();
  EXPECT_THAT(posed_vertices(one_visual("<mesh filename='a.vrm'/>", {{"a.vrm", avatar.root.dump()},
                                                                     {"data.bin", avatar.data}})),
              ElementsAre(is_at(0, 0, 0), is_at(1, 0, 0), is_at(0, 0, 1)));
}

}  // namespace
}  // namespace rigcast::formats
