// Equalities, contacts and keyframes.

#include "common/kinematics/joint_motion.h"
#include "common/kinematics/loops.h"
#include "tests/unit/common/formats/mjcf/snippets.h"

namespace rigcast::formats {
namespace {

constexpr const char* kMjcfSliders = R"(<body>
  <joint name="a" type="slide" ref="1"/><joint name="b" type="slide" ref="2"/>
  <joint name="c" type="slide"/></body>)";

constexpr const char* kMjcfFourBar = R"(
  <body name="crank"><joint name="motor" axis="0 1 0"/>
    <body name="coupler" pos="0 0 1" euler="0 90 0"><joint name="pin" axis="0 1 0"/>
      <site name="end" pos="0 0 2"/></body></body>
  <body name="rocker" pos="2 0 0"><joint name="foot" axis="0 1 0"/><site name="top" pos="0 0 1"/></body>
  <body name="other" pos="1 2 3"><joint name="idle"/></body>
  <body name="target" mocap="true"/><body name="post"/>)";

std::vector<std::string> excluded_in_mjcf(const Loaded& model) {
  std::vector<std::string> pairs;
  pairs.reserve(model.skeleton.exclusions.size());
  for (const auto& [node, other] : model.skeleton.exclusions) {
    pairs.push_back(model.skeleton.nodes[node].name + " " + model.skeleton.nodes[other].name);
  }
  return pairs;
}

Imported import_mjcf(const std::string& world, const std::string& sections) {
  return import_rig({.contents = {{"m.xml", mjcf_text(world, sections)}}}, "m.xml");
}

TEST(MjcfEqualities, TheFirstJointFollowsTheSecondFromTheirReferences) {
  const Loaded model = load_mjcf(kMjcfSliders, R"(<equality>
    <joint joint1="a" joint2="b" polycoef="0.5 3"/><joint joint1="a" joint2="c" polycoef="0 2 0 0 0"/>
    </equality>)");
  const Pose pose = model.pose({{"b", 4}});
  EXPECT_DOUBLE_EQ(scalar_value(model.joint("a"), pose), 1 + 0.5 + 3 * (4 - 2));
  // Its first joint follows another already, so the second equality is turned about.
  EXPECT_DOUBLE_EQ(scalar_value(model.joint("c"), pose), (7.5 - 1) / 2);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST(MjcfEqualities, OneJointAloneIsHeld) {
  const Loaded model =
      load_mjcf(kMjcfSliders, "<equality><joint joint1='b' polycoef='.5'/></equality>");
  EXPECT_EQ(model.joint("b").limits[0].lower, 2.5);
  EXPECT_EQ(model.joint("b").limits[0].upper, 2.5);
}

TEST(MjcfEqualities, WhatAMimicCannotSayIsLeftOut) {
  const Loaded model = load_mjcf(kMjcfSliders, R"(<equality>
    <joint name="curved" joint1="c" joint2="b" polycoef="0 1 1 0 0"/>
    <joint name="off" joint1="c" joint2="b" active="false"/>
    <joint joint1="a" joint2="b"/><joint name="ring" joint1="b" joint2="a"/>
    <tendon name="cable" tendon1="t"/></equality>
    <tendon><fixed name="t" range="0 1"><joint joint="a" coef="1"/></fixed></tendon>)");
  EXPECT_EQ(model.skeleton.dofs, 2);
  EXPECT_THAT(model.warnings,
              ::testing::UnorderedElementsAre(HasSubstr("not linear are left out: 'curved'"),
                                              HasSubstr("not active are left out: 'off'"),
                                              HasSubstr("coupled already are left out: 'ring'"),
                                              HasSubstr("are left out: 'cable'"),
                                              HasSubstr("limits of tendons are left out: 't'")));
  EXPECT_REFUSED(load_mjcf(kMjcfSliders, "<equality><joint joint1='x'/></equality>"),
                 "<joint>: no joint 'x'");
}

TEST(MjcfEqualities, AConnectionIsALoopWhoseUndrivenJointsArePassive) {
  for (const std::string ends :
       {"body1='coupler' body2='rocker' anchor='0 0 2'", "site1='end' site2='top'"}) {
    const Loaded model = load_mjcf(kMjcfFourBar, "<equality><connect " + ends + R"(/></equality>
      <tendon><fixed name="t"><joint joint="motor" coef="1"/></fixed></tendon>
      <actuator><motor tendon="t"/></actuator>)");
    ASSERT_EQ(model.skeleton.loops.size(), 1);
    const Loop& loop = *model.skeleton.loops[0].source;
    EXPECT_THAT(Eigen::Vector3d(loop.other_from_joint.translation()), is_at(0, 0, 1));
    EXPECT_FALSE(loop.holds_rotation);
    EXPECT_THAT(
        open_loops(model.skeleton, model.pose({{"motor", 0.3}, {"pin", -0.3}, {"foot", 0.3}})),
        IsEmpty());
    EXPECT_FALSE(model.joint("motor").passive);
    EXPECT_TRUE(model.joint("pin").passive && model.joint("foot").passive);
    EXPECT_FALSE(model.joint("idle").passive);
  }
}

TEST(MjcfEqualities, AWeldHoldsFramesButNotToAMocapBody) {
  const Loaded model = load_mjcf(kMjcfFourBar, R"(<equality>
    <weld name="w" body1="coupler" body2="rocker" anchor="0 0 1"/>
    <weld name="given" body1="world" body2="other" relpose="1 2 3 1 0 0 1"/>
    <weld name="drag" body1="target" body2="crank"/><weld name="still" body1="post"/></equality>)");
  ASSERT_EQ(model.skeleton.loops.size(), 2);
  EXPECT_TRUE(model.skeleton.loops[0].source->holds_rotation);
  EXPECT_THAT(open_loops(model.skeleton, model.skeleton.rest_pose), ElementsAre(1));
  const Loop& given = *model.skeleton.loops[1].source;
  EXPECT_EQ(given.other_node, "");
  EXPECT_THAT(given.other_from_joint * Eigen::Vector3d(1, 0, 0), is_at(1, 3, 3));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("mocap bodies are left out: 'drag'"),
                                          HasSubstr("their bodies are left out: 'still'")));
}

TEST(MjcfEqualities, AFreeBodyIsNotWelded) {
  const Loaded model = load_mjcf(
      R"(<site name="hook" pos="0 0 1"/><site name="here" pos="1 0 0"/>
    <body pos="1 0 0"><freejoint name="free"/><site name="eye"/></body>)",
      R"(<equality><weld name="far" site1="eye" site2="hook"/>
         <weld name="near" site1="eye" site2="here"/></equality>)");
  EXPECT_THAT(model.skeleton.loops, IsEmpty());
  EXPECT_FALSE(model.joint("free").passive);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("free bodies are left out: 'far', 'near'")));
}

TEST(MjcfEqualities, ALoopThatCannotCloseIsLeftOut) {
  const Loaded model =
      load_mjcf(kMjcfFourBar, R"(<equality><connect name="bar" site1="end" site2="top"/>
    <weld name="far" body1="world" body2="other" relpose="9 0 0 1 0 0 0"/></equality>)");
  ASSERT_EQ(model.skeleton.loops.size(), 1);
  EXPECT_EQ(model.skeleton.loops[0].name, "bar");
  EXPECT_TRUE(model.joint("pin").passive);
  EXPECT_FALSE(model.joint("idle").passive);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("loop 'far' is left out")));
}

TEST(MjcfContacts, WhatAsksForNeighboursToBeCheckedGetsAWarning) {
  const std::string arm =
      R"(<geom name="floor" size="1"/><body name="a"><joint/><geom name="a" size="1"/>
    <body name="b"><joint/><geom name="b" size="1"/>
      <body name="c"><joint/><joint axis="1 0 0"/><geom name="c" size="1"/></body></body></body>)";
  const Loaded paired = load_mjcf(arm, R"(<contact><pair name="near" geom1="a" geom2="b"/>
    <pair geom1="b" geom2="c"/><pair geom1="floor" geom2="a"/></contact>)");
  EXPECT_THAT(paired.warnings, ElementsAre(::testing::EndsWith("are not checked: 'near'")));
  const Loaded unfiltered = load_mjcf(arm, "<option><flag filterparent='disable'/></option>");
  EXPECT_THAT(unfiltered.warnings, ElementsAre(HasSubstr("'filterparent' is disabled")));
  EXPECT_THAT(excluded_in_mjcf(unfiltered), IsEmpty());
}

TEST(MjcfContacts, ExclusionsMasksAndParentsAcrossSeveralJoints) {
  const Loaded model = load_mjcf(
      R"(
    <body name="hips"><freejoint/><geom size="1"/><body name="belt"><geom size="1"/></body>
      <body name="thigh"><joint/><joint axis="1 0 0"/><geom size="1"/>
        <body name="shin"><joint/><geom name="shin" size="1"/></body></body></body>
    <body name="ghost"><freejoint/><geom name="ghost" size="1" contype="2" conaffinity="2"/></body>)",
      R"(<contact><exclude body1="shin" body2="hips"/><pair geom1="ghost" geom2="shin"/></contact>)");
  EXPECT_THAT(excluded_in_mjcf(model), ElementsAre("hips thigh", "hips shin", "hips ghost",
                                                   "belt thigh", "belt ghost", "thigh ghost"));
}

TEST(MjcfKeyframes, BecomeNamedStatesInMujocosOrderOfJoints) {
  const Imported imported =
      import_mjcf(R"(
    <body name="base"><body><joint name="inner" range="-90 90"/><joint name="twin" ref="90"/>
      <joint name="last" type="slide" ref="7"/></body><freejoint name="root"/></body>)",
                  R"(<equality><joint joint1="twin" joint2="inner"/></equality><keyframe>
         <key name="home" qpos="1 2 3 0 2 0 0 .5 .6 .7"/><key qpos="0 0 0 1 0 0 0 9"/>
         <key name="long" qpos="1 2 3 4 5 6 7 8 9 10 11"/></keyframe>)");
  using ::testing::Pair;
  ASSERT_EQ(imported.named_states.size(), 2);
  EXPECT_EQ(imported.named_states[0].name, "home");
  EXPECT_THAT(imported.named_states[0].joints,
              ElementsAre(Pair("root", ElementsAre(1, 2, 3, 1, 0, 0, 0)),
                          Pair("inner", ElementsAre(0.5)), Pair("last", ElementsAre(0.7))));
  EXPECT_EQ(imported.named_states[1].name, "key_1");
  EXPECT_THAT(imported.named_states[1].joints,
              ElementsAre(::testing::_, Pair("inner", ElementsAre(DoubleNear(1.570796, 1e-6))),
                          Pair("last", ElementsAre(7))));
  EXPECT_THAT(imported.warnings,
              ElementsAre(HasSubstr("moved within"), HasSubstr("left out: 'long'")));
}

}  // namespace
}  // namespace rigcast::formats
