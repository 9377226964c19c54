#include "common/formats/import_clip.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {
namespace {

constexpr const char* kArmBvh = R"(HIERARCHY
ROOT rig:Hips
{
  OFFSET 5 6 7
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L Hand
  {
    OFFSET 0 2 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 3
Frame Time: .5
0 0 0 0 0 0 0 0 0
1 2 3 90 90 0 0 0 0
0 0 0 0 0 0 90 0 90
)";

Loaded arm_with(const std::string& from, const std::string& to) {
  return load("a.bvh", replaced(kArmBvh, from, to));
}

double last_key_s(const Loaded& loaded) {
  return time_span_s(*loaded.skeleton.clips.at(0).source->motion.data).upper;
}

TEST(Bvh, WholeNamesAreKeptAndRestIsTheOffsets) {
  const Loaded arm = load("a.bvh", kArmBvh);
  EXPECT_THAT(arm.node_names(), ElementsAre("rig:Hips", "Bip01 L Hand", "Bip01 L Hand_end"));
  EXPECT_THAT(arm.position("Bip01 L Hand_end"), is_at(5, 9, 7));
  EXPECT_TRUE(arm.joint("rig:Hips").motion_root);
  EXPECT_FALSE(arm.joint("Bip01 L Hand").motion_root);
  EXPECT_THAT(arm.warnings, IsEmpty());
}

TEST(Bvh, EachJointComposesInItsOwnOrder) {
  const Loaded arm = load("a.bvh", kArmBvh);
  // Rz Rx takes y to z, and Rx Rz takes y to -x.
  EXPECT_THAT(arm.position("Bip01 L Hand", arm.sample("0", 0.5)), is_at(1, 2, 5));
  EXPECT_THAT(arm.position("Bip01 L Hand_end", arm.sample("0", 1)), is_at(-1, 2, 0));
}

TEST(Bvh, PositionChannelsReplaceTheOffset) {
  const Loaded arm = arm_with("3 Xrotation Yrotation Zrotation", "3 Xposition Yrotation Zrotation");
  EXPECT_THAT(arm.position("rig:Hips", arm.sample("0", 0)), is_at(0, 0, 0));
  EXPECT_THAT(arm.position("Bip01 L Hand", arm.sample("0", 1)), is_at(90, 2, 0));
}

TEST(Bvh, CompleteRowsAreUsedWhateverFramesSays) {
  for (const char* frames : {"Frames: 2", "Frames: 4", "Frames: 999999999999999"}) {
    const Loaded arm = arm_with("Frames: 3", frames);
    EXPECT_EQ(last_key_s(arm), 1);
    EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("there are 3 complete rows")));
  }
  const Loaded cut = arm_with("90 0 90\n", "90 -");
  EXPECT_EQ(last_key_s(cut), 0.5);
  EXPECT_THAT(cut.warnings, ElementsAre(HasSubstr("line 21: the last row is cut short"),
                                        HasSubstr("2 complete rows")));
}

TEST(Bvh, FileAsPeopleSaveIt) {
  const Pose expected = load("a.bvh", kArmBvh).sample("0", 0.7);
  const Files changes{{"\n", "\r\n\r\n"},
                      {"0\n", "0\r"},
                      {" 0", "\t0"},
                      {"Hand\n  {", "Hand {"},
                      {"End Site", "End site"},
                      {"Frames: ", "Frames:"},
                      {"HIERARCHY", "\xEF\xBB\xBF# A comment\nHierarchy"},
                      {"Xrot", "xrot"}};
  for (const auto& [from, to] : changes) {
    const Loaded arm = arm_with(from, to);
    EXPECT_EQ(arm.sample("0", 0.7), expected) << from;
    EXPECT_EQ(arm.node_names().at(1), "Bip01 L Hand");
  }
}

TEST(Bvh, NumbersRunTogetherAreTwo) {
  const Loaded arm =
      load("a.bvh", replaced(replaced(kArmBvh, "1 2 3 90", "1.0-25e-1-3 90"), "0 1 0", "0.-1 0"));
  EXPECT_THAT(arm.position("rig:Hips", arm.sample("0", 0.5)), is_at(1, -2.5, -3));
  EXPECT_THAT(arm.position("Bip01 L Hand_end"), is_at(5, 7, 7));
  EXPECT_THAT(arm.warnings, ElementsAre(HasSubstr("file 'a.bvh': line 12: numbers run together")));
  EXPECT_REFUSED(arm_with("1 2 3 90", "1 2-4 3 90"), "line 20: the row has 10 numbers");
}

TEST(Bvh, ErrorsGiveTheLine) {
  EXPECT_REFUSED(arm_with("0 2 0", "0 2,5 0"), "line 8: '2,5' is not a number");
  EXPECT_REFUSED(arm_with("1 2 3 90", "1 2 90"), "line 20: the row has 8 numbers, but");
  EXPECT_REFUSED(arm_with("1 2 3", "1 nan 3"), "line 20: 'nan' is not a number");
  EXPECT_REFUSED(arm_with("0 2 0", "0\u00A02 0"), "'0<no-break space>2' is not a number");
  EXPECT_REFUSED(arm_with("CHANNELS 3", "CHANNELS 4"), "line 10: expected a channel");
  EXPECT_REFUSED(arm_with("}\nMOTION", "MOTION"), "line 15: expected JOINT, End Site or }");
  EXPECT_REFUSED(arm_with(".5", "0"), "line 18: Frame Time must be above 0");
  EXPECT_REFUSED(arm_with("Hand", "M\xE3o"), "line 6: the name 'Bip01 L M?");
  EXPECT_REFUSED(load("a.bvh", "HIERARCHY\nROOT a\n{\nOFFSET 0 0"), "but the file ends");
}

TEST(Bvh, HierarchyAloneWithRepeatedNamesAndTwoRoots) {
  const Loaded pair = load("a.bvh", R"(HIERARCHY
    ROOT a { OFFSET 0 0 0 End Site { OFFSET 0 1 0 } JOINT a_end { OFFSET 0 2 0 } }
    ROOT a { OFFSET 1 0 0 })");
  EXPECT_THAT(pair.node_names(), ElementsAre("a", "a_end_2", "a_end", "a_3"));
  EXPECT_THAT(pair.skeleton.clips, IsEmpty());
}

TEST(Bvh, DeepChain) {
  std::string text = "HIERARCHY\nROOT j { OFFSET 0 0 0\n";
  for (int i = 1; i < 10'000; ++i) text += "JOINT j { OFFSET 0 1 0\n";
  EXPECT_THAT(load("a.bvh", text + std::string(10'000, '}')).position("j_9999"), is_at(0, 9999, 0));
}

TEST(Bvh, UpAxisIsGuessed) {
  const auto up = [](const char* name, const char* body, const char* shin) {
    return load("a.bvh", fmt::format("HIERARCHY\nROOT a {{ OFFSET 0 0 0 JOINT b {{ OFFSET {} "
                                     "JOINT {} {{ OFFSET {} }} }} }}",
                                     body, name, shin))
        .skeleton.rig->up_axis;
  };
  EXPECT_EQ(up("LeftFoot", "0 0 9", "0 -1 0"), UpAxis::kY) << "a long, low animal";
  EXPECT_EQ(up("LeftFoot", "0 9 0", "0 0 -1"), UpAxis::kZ);
  EXPECT_EQ(up("c", "0 1 9", "0 0 1"), UpAxis::kZ);
  EXPECT_EQ(up("c", "0 9 1", "0 1 0"), UpAxis::kY);
}

TEST(Bvh, FurtherClipForTheSameSkeleton) {
  const Loaded arm = load("a.bvh", kArmBvh);
  Rig rig = *arm.skeleton.rig;
  add_floating_base(rig);
  const Rig take = *arm_with("1 2 3", "4 4 4").skeleton.rig;
  rig.graph.clips.push_back(
      {"second",
       {.data = std::make_shared<const Motion>(fit_clip(take, "", compile(rig)).motion)}});
  const Loaded both{compile(rig)};
  EXPECT_THAT(both.position("rig:Hips", both.sample("second", 0.5)), is_at(4, 4, 4));
  EXPECT_THAT(both.position("rig:Hips", both.sample("0", 0.5)), is_at(1, 2, 3));
}

TEST(Bvh, FurtherClipForAnotherSkeletonIsRefused) {
  const Loaded arm = load("a.bvh", kArmBvh);
  EXPECT_REFUSED(fit_clip(*arm_with("Bip01 L Hand", "Paw").skeleton.rig, "", arm.skeleton),
                 "another skeleton: the rig lacks 1 of its 2 joints ('Paw')");
  const Loaded swapped = load(
      "b.bvh", "HIERARCHY\nROOT Bip01 L Hand { OFFSET 0 0 0 JOINT rig:Hips { OFFSET 0 1 0 } }");
  EXPECT_REFUSED(fit_clip(*arm.skeleton.rig, "", swapped.skeleton), "below 'rig:Hips'");
  EXPECT_REFUSED(fit_clip(*swapped.skeleton.rig, "", arm.skeleton), "has 0 clips");
}

TEST(Bvh, HipsThatTravelBelowAStillRootCarryTheBody) {
  const auto carriers = [](const std::string& last_row) {
    const Loaded body = load("a.bvh", R"(HIERARCHY
      ROOT World { OFFSET 0 0 0 CHANNELS 1 Xposition
        JOINT Hips { OFFSET 0 90 0 CHANNELS 1 Xposition End Site { OFFSET 0 40 0 } } }
      MOTION
      Frames: 2
      Frame Time: 1
      0 0
      )" + last_row + "\n");
    return std::pair(body.joint("World").motion_root, body.joint("Hips").motion_root);
  };
  EXPECT_EQ(carriers("0 200"), std::pair(false, true));
  EXPECT_EQ(carriers("200 20"), std::pair(true, false));
  EXPECT_EQ(carriers("0 0.5"), std::pair(true, false)) << "noise is not travel";
}

}  // namespace
}  // namespace rigcast::formats
