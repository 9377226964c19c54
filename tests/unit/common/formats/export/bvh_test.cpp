#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "common/animation/sampling.h"
#include "common/formats/bvh/euler.h"
#include "tests/support/paths.h"
#include "tests/unit/common/formats/export/round_trip.h"

namespace rigcast::formats {
namespace {

Exported to_bvh(const PosedRig& rig, ExportOptions options = {}) {
  options.extension = ".bvh";
  return export_rig(rig.skeleton, rig.pose, options);
}

Eigen::Matrix3d turned_by(const Eigen::Vector3d& angles_rad, const AxisOrder& order) {
  Eigen::Matrix3d rotation = Eigen::Matrix3d::Identity();
  for (int i = 0; i < 3; ++i) {
    rotation *= Eigen::AngleAxisd(angles_rad[i], Eigen::Vector3d::Unit(order.at(i))).matrix();
  }
  return rotation;
}

TEST(EulerAngles, AreExactInEveryOrderEvenInGimbalLock) {
  test::Random random(3);
  AxisOrder order{0, 1, 2};
  do {
    for (const double from_lock_rad : {0.0, 1e-12, 1e-8, -1e-4, 1.0, 2.5, std::numbers::pi}) {
      const Eigen::Vector3d given(test::uniform(random, -3, 3),
                                  std::numbers::pi / 2 - from_lock_rad,
                                  test::uniform(random, -3, 3));
      const Eigen::Matrix3d rotation = turned_by(given, order);
      const Eigen::Vector3d found = euler_angles_rad(rotation, order, {0.3, 0, 0});
      EXPECT_LT((turned_by(found, order) - rotation).norm(), 1e-9);
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST(EulerAngles, RunOnThroughWholeTurns) {
  Eigen::Vector3d found = Eigen::Vector3d::Zero();
  for (int step = 1; step <= 100; ++step) {
    const Eigen::Vector3d given = step * Eigen::Vector3d(0.2, 0.11, -0.15);
    found = euler_angles_rad(turned_by(given, {2, 0, 1}), {2, 0, 1}, found);
    ASSERT_LT((found - given).norm(), 1e-9) << step;
  }
}

TEST(ExportBvh, WritesAFileBackAsItCame) {
  const std::string text =
      "HIERARCHY\nROOT Bip01 Hips\n{\n"
      "\tOFFSET 0.00000000 0.00000000 0.00000000\n"
      "\tCHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n"
      "\tJOINT knee\n\t{\n"
      "\t\tOFFSET 0.00000000 1.00000000 0.00000000\n"
      "\t\tCHANNELS 3 Zrotation Yrotation Xrotation\n"
      "\t\tEnd Site\n\t\t{\n\t\t\tOFFSET 0.00000000 2.00000000 0.00000000\n\t\t}\n\t}\n}\n"
      "MOTION\nFrames: 2\nFrame Time: 0.100000000000\n"
      "1.00000000 2.00000000 3.00000000 10.000000 20.000000 30.000000 170.000000 5.000000 "
      "6.000000\n"
      "1.00000000 2.50000000 3.00000000 11.000000 21.000000 31.000000 190.000000 5.000000 "
      "6.000000\n";
  const test::TempDir folder;
  const Exported exported =
      to_bvh(load_posed(folder.write("a.bvh", text)), {.rotation_order = "zyx"});
  EXPECT_EQ(exported.files.back().bytes, text);
  EXPECT_THAT(exported.warnings, testing::IsEmpty());
}

TEST(ExportBvh, EveryKindOfJointKeepsItsFrames) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    test::Random random(seed);
    const Rig tree = test::random_rig(random, {.affine = seed % 2 == 1});
    PosedRig rig{compile(with_random_clip(tree, random, Interpolation::kSmooth))};
    rig.pose = test::random_pose(random, rig.skeleton);
    const Exported exported = to_bvh(rig, {.frame_rate_hz = 100});
    const bool scaled = std::ranges::any_of(exported.warnings, [](const std::string& text) {
      return text.starts_with("BVH holds no scale");
    });
    EXPECT_TRUE(scaled || seed % 2 == 0);
    EXPECT_LE(clip_error(rig.skeleton, load_back(exported).skeleton, "random", "0", Moments::kKeys,
                         {.orientations = !scaled}),
              1e-6);
  }
}

TEST(ExportBvh, WithoutAClipHoldsThePoseUnderOneRoot) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "root" joint { prismatic {} } }
    nodes { name: "other" transform { translation { x: 1 } } }
    pose { key: "root" value { value: 0.25 } })");
  PosedRig copy = load_back(to_bvh(rig));
  EXPECT_EQ(copy.skeleton.nodes[0].name, "root_2");
  EXPECT_EQ(copy.skeleton.nodes[0].subtree_end, copy.skeleton.nodes.size());
  sample_clip(copy.skeleton.clips.at(0), 0, copy.pose);
  EXPECT_LE(pose_error(rig, copy), 1e-7);
}

TEST(ExportBvh, SparseKeysGetFramesBetweenThem) {
  const PosedRig rig = posed_from_text(R"(
    nodes { name: "wheel" joint { continuous {} } }
    clips { name: "roll" tracks { joint: "wheel" times: [0, 2] values: [0, 12.5] } })");
  const Exported exported = to_bvh(rig);
  EXPECT_THAT(exported.files.back().bytes, testing::HasSubstr("Frames: 121\n"));
  EXPECT_LE(
      clip_error(rig.skeleton, load_back(exported).skeleton, "roll", "0", Moments::kBetweenKeys),
      1e-6);
}

TEST(ExportBvh, ANameCannotBreakTheHierarchy) {
  const Exported exported = to_bvh(posed_from_text(R"(nodes { name: "a { OFFSET } " })"));
  EXPECT_THAT(exported.warnings, testing::ElementsAre(testing::HasSubstr("braces")));
  EXPECT_EQ(load_back(exported).skeleton.nodes[0].name, "a _ OFFSET _");
}

TEST(ExportBvh, ALongChainStaysSmall) {
  Rig chain;
  for (int i = 0; i < 10'000; ++i) {
    chain.graph.nodes.push_back(
        {.name = std::to_string(i),
         .parent = i > 0 ? std::to_string(i - 1) : "",
         .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(0, 1, 0))});
  }
  const PosedRig rig{compile(chain)};
  const Exported exported = to_bvh(rig);
  EXPECT_LT(exported.files.back().bytes.size(), 5'000'000);
  EXPECT_LE(pose_error(rig, load_back(exported)), 1e-9);
}

}  // namespace
}  // namespace rigcast::formats
