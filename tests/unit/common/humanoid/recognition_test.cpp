#include <fmt/format.h>

#include <map>

#include "common/formats/load_file.h"
#include "tests/support/paths.h"
#include "tests/unit/common/humanoid/people.h"

namespace rigcast::test {
namespace {

using humanoid::Evidence;

std::string role_node(const Skeleton& skeleton, const humanoid::Body& body,
                      const std::string& role) {
  const int node = body.map[humanoid::role_named(role)];
  return node < 0 ? "" : skeleton.nodes[node].name;
}

void expect_mapped(const Person& person) {
  ASSERT_TRUE(person.recognition.body) << person.recognition.reason;
  const std::map<std::string, std::string> plain = {{"hips", "hips"},
                                                    {"head", "head"},
                                                    {"left_upper_arm", "l_upperarm"},
                                                    {"right_forearm", "r_forearm"},
                                                    {"left_hand", "l_hand"},
                                                    {"right_thigh", "r_thigh"},
                                                    {"left_shin", "l_shin"},
                                                    {"right_foot", "r_foot"}};
  for (const auto& [role, name] : plain) {
    EXPECT_EQ(role_node(person.skeleton, person.body(), role),
              person.skeleton.nodes[person.node(name)].name)
        << role;
  }
  EXPECT_TRUE(
      person.body().world_from_stage.col(0).isApprox(person.in_world({1, 0, 0}).normalized()));
  EXPECT_TRUE(person.body().up().isApprox(person.in_world({0, 0, 1}).normalized()));
  EXPECT_NEAR(person.body().leg_length, (0.44 + person.build.shin_m) * person.build.unit, 1e-9);
}

std::string nameless(const std::string& plain) {
  return fmt::format("n{}", std::hash<std::string>()(plain) % 1000003);
}

struct Convention {
  std::string pattern;  // Of the side and the bone.
  std::string left;
  std::string right;
  std::vector<std::string> limbs;
};

TEST(Recognition, KnowsEachToolsNames) {
  const std::vector<std::string> plain = {"upperarm", "forearm", "hand", "thigh", "shin", "foot"};
  for (const Convention& tool : std::vector<Convention>{
           {"mixamorig7:{0}{1}",
            "Left",
            "Right",
            {"Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"}},
           {"{1}_{0}", "l", "r", {"upperarm", "lowerarm", "hand", "thigh", "calf", "foot"}},
           {"DEF-{1}.{0}", "L", "R", {"upper_arm", "forearm", "hand", "thigh", "shin", "foot"}},
           {"J_Bip_{0}_{1}",
            "L",
            "R",
            {"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"}},
           {"Bip01 {0} {1}", "L", "R", {"UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot"}},
           {"{0}{1}", "l", "r", {"Shldr", "ForeArm", "Hand", "Thigh", "Shin", "Foot"}},
           {"{1}.{0}",
            "L",
            "R",
            {"upperarm01", "lowerarm01", "wrist", "upperleg01", "lowerleg01", "foot"}},
           {"{0}{1}", "LEFT", "RIGHT", {"SHOULDER", "ELBOW", "WRIST", "HIP", "KNEE", "ANKLE"}}}) {
    SCOPED_TRACE(tool.pattern);
    const auto rename = [&](const std::string& name) {
      const auto limb = std::ranges::find(plain, name.substr(2));
      if (limb == plain.end()) return nameless(name);
      return fmt::format(fmt::runtime(tool.pattern), name[0] == 'l' ? tool.left : tool.right,
                         tool.limbs[limb - plain.begin()]);
    };
    const Person person({.rename = rename});
    expect_mapped(person);
    EXPECT_EQ(person.recognition.evidence, Evidence::kNames);
  }
}

TEST(Recognition, FindsANamelessBodyByItsShapeHoweverItIsBuilt) {
  for (int variant = 0; variant < 16; ++variant) {
    SCOPED_TRACE(variant);
    const Person person({.rename = nameless,
                         .axes_seed = variant,
                         .unit = variant % 3 == 0 ? 100.0 : 1.0,
                         .is_y_up = (variant & 1) != 0,
                         .arms_down_rad = (variant & 2) != 0 ? 0.8 : 0,
                         .spine_bones = 1 + variant % 5,
                         .has_extras = (variant & 4) != 0});
    expect_mapped(person);
    EXPECT_EQ(person.recognition.evidence, Evidence::kShape);
  }
}

TEST(Recognition, RandomTreesAreNoHumanoids) {
  Random random(1);
  for (int number = 0; number < 200; ++number) {
    const Skeleton skeleton =
        compile(random_rig(random, {.nodes = 5 + number / 4, .affine = number % 2 == 0}));
    const humanoid::Recognition found = humanoid::recognise(skeleton);
    EXPECT_REFUSED(humanoid::require_body(found), "is not a humanoid");
  }
}

TEST(Recognition, CorrectionsWinUnlessTheyMakeNoSense) {
  const auto corrected = [](std::vector<BoneCorrection> bones) {
    Rig rig = make_person();
    rig.bones = std::move(bones);
    return compile(std::move(rig));
  };
  const Skeleton toeless = corrected({{"left_toe", ""}, {"left_hand", "l_twist"}});
  const humanoid::Recognition found = humanoid::recognise(toeless);
  EXPECT_EQ(role_node(toeless, humanoid::require_body(found), "left_toe"), "");
  EXPECT_EQ(role_node(toeless, *found.body, "left_hand"), "l_twist");
  EXPECT_REFUSED(humanoid::recognise(corrected({{"left_hand", "paw"}})), "no node 'paw'");
  EXPECT_REFUSED(humanoid::recognise(corrected({{"left_hnad", "l_hand"}})), "left_hand");
  for (const BoneCorrection& wrong : std::vector<BoneCorrection>{
           {"left_hand", "r_foot"}, {"head", "l_shin"}, {"hips", "neck"}, {"left_foot", ""}}) {
    EXPECT_FALSE(humanoid::recognise(corrected({wrong})).body) << wrong.role;
  }
}

TEST(Recognition, FindsACapturesShortHandsWithoutTheirNames) {
  SKIP_WITHOUT_DATA();
  Rig rig = formats::load_file(data_dir() / "bvh/cmu/02_02.bvh").rig;
  rig.graph.clips.clear();
  for (Node& node : rig.graph.nodes) {
    node.name = nameless(node.name);
    if (!node.parent.empty()) node.parent = nameless(node.parent);
  }
  const Skeleton skeleton = compile(std::move(rig));
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  EXPECT_EQ(role_node(skeleton, humanoid::require_body(found), "left_hand"), nameless("LeftHand"));
}

TEST(Recognition, TakesTheMotorsThatBendAnElbowAndEndAnAnkle) {
  const std::map<std::string, std::string> links = {{"forearm", "elbow"},
                                                    {"twist_pitch", "forearm"},
                                                    {"foot_pitch", "ankle_1"},
                                                    {"foot_roll", "ankle_2"},
                                                    {"foot", "ankle_3"}};
  const auto rename = [&](const std::string& name) {
    const auto link = links.find(name.substr(2));
    return link == links.end() ? name : name.substr(0, 2) + link->second;
  };
  const Person robot({.rename = rename, .is_robot = true});
  EXPECT_EQ(robot.recognition.evidence, Evidence::kNames);
  EXPECT_EQ(role_node(robot.skeleton, robot.body(), "left_forearm"), "l_elbow");
  EXPECT_EQ(role_node(robot.skeleton, robot.body(), "left_foot"), "l_ankle_3");
}

TEST(Recognition, TellsRealHumanoidsFromOtherRigs) {
  SKIP_WITHOUT_DATA();
  const std::map<std::string, std::string> left_shins = {{"02_02.bvh", "LeftLeg"},
                                                         {"09_01.bvh", "lShin"},
                                                         {"131_01.bvh", "LeftKnee"},
                                                         {"CesiumMan.glb", "leg_joint_L_2"},
                                                         {"romeo.urdf", "LKneePitchLink"},
                                                         {"Fox.glb", ""},
                                                         {"anymal_c.urdf", ""},
                                                         {"baxter.urdf", ""},
                                                         {"pr2.urdf", ""},
                                                         {"allegro_hand_right.urdf", ""},
                                                         {"iiwa.urdf", ""}};
  std::size_t seen = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data_dir())) {
    const auto expected = left_shins.find(entry.path().filename());
    if (expected == left_shins.end()) continue;
    ++seen;
    const Skeleton skeleton = compile(formats::load_file(entry.path()).rig);
    const humanoid::Recognition found = humanoid::recognise(skeleton);
    EXPECT_EQ(found.body ? role_node(skeleton, *found.body, "left_shin") : "", expected->second)
        << expected->first << found.reason;
  }
  EXPECT_EQ(seen, left_shins.size());
}

// Its knees and ankles are off their bodies' origins, and its hands have no joints.
Rig mjcf_person() {
  std::string limbs;
  for (const auto& [side, y] : {std::pair("left", 1), std::pair("right", -1)}) {
    limbs += fmt::format(R"(
      <body name="thigh_{0}" pos="0 {1} -5"><joint axis="1 0 0"/><joint axis="0 1 0"/>
        <body name="shin_{0}" pos="0 0 -4"><joint name="knee_{0}" pos="0 0 .2" axis="0 1 0"/>
          <body name="foot_{0}" pos="0 0 -4"><joint name="ankle_{0}" pos="0 0 .8" axis="0 1 0"/>
      </body></body></body>
      <body name="upper_arm_{0}" pos="0 {2} 0"><joint axis="1 0 0"/><joint axis="0 1 0"/>
        <body name="lower_arm_{0}" pos="0 0 -3"><joint axis="0 1 0"/>
          <body name="hand_{0}" pos="0 0 -3"/></body></body>)",
                         side, y, 2 * y);
  }
  const std::string text =
      "<mujoco><worldbody><body name='torso'><freejoint/>" + limbs + "</body></worldbody></mujoco>";
  return formats::import_rig({.contents = {{"m.xml", text}}}, "m.xml").rig;
}

TEST(Recognition, ABodyThatIsFixedBelowItsJointStandsForThatJoint) {
  Rig corrected = mjcf_person();
  corrected.bones = {{"left_shin", "shin_left"}, {"left_hand", "hand_left"}};
  for (const Rig& rig : {mjcf_person(), corrected}) {
    const Skeleton skeleton = compile(rig);
    const humanoid::Recognition found = humanoid::recognise(skeleton);
    ASSERT_TRUE(found.body) << found.reason;
    EXPECT_EQ(role_node(skeleton, *found.body, "left_shin"), "knee_left_frame");
    EXPECT_EQ(role_node(skeleton, *found.body, "right_foot"), "ankle_right_frame");
    EXPECT_EQ(role_node(skeleton, *found.body, "left_hand"), "hand_left");
  }
}

}  // namespace
}  // namespace rigcast::test
