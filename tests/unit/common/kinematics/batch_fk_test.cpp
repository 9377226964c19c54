#include "common/kinematics/batch/batch_fk.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/kinematics/fk.h"
#include "common/model/rotation.h"
#include "tests/support/each_instruction_set.h"
#include "tests/support/random_rig.h"

namespace rigcast::test {
namespace {

using BatchFkTest = EachInstructionSet;
FOR_EACH_INSTRUCTION_SET(BatchFkTest);

std::vector<int> up_to(std::size_t count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// Runs poses that differ from the first only in `joints`, and compares with plain FK.
std::vector<double> checked_frames(const Skeleton& skeleton, const std::vector<Pose>& poses,
                                   const std::vector<int>& joints, const std::vector<int>& nodes) {
  std::vector<double> values;
  std::vector<Pose> used(poses.size(), poses.front());
  for (std::size_t row = 0; row < poses.size(); ++row) {
    for (const int index : joints) {
      const SkeletonJoint& joint = skeleton.joints[index];
      for (int i = joint.offset; i < joint.offset + joint.width; ++i) {
        values.push_back(used[row][i] = poses[row][i]);
      }
    }
  }
  BatchFk fk(skeleton, poses.front(), joints, nodes);
  std::vector<double> frames(poses.size() * fk.frames_width());
  fk.run(values, frames);

  const double* frame = frames.data();
  for (const Pose& pose : used) {
    for (const int node : nodes) {
      const Eigen::Affine3d plain = world_from_node(skeleton, pose, node);
      const Eigen::Quaterniond rotation(frame + 3);
      EXPECT_LT((Eigen::Vector3d(frame) - plain.translation()).norm(),
                1e-12 * (1 + plain.translation().norm()));
      EXPECT_LT((rotation.toRotationMatrix() - nearest_rotation(plain.linear())).norm(), 1e-10);
      EXPECT_GE(rotation.w(), 0);
      frame += batch_fk::kFrameWidth;
    }
  }
  return frames;
}

std::vector<Pose> some_poses(Random& random, const Skeleton& skeleton, int count) {
  std::vector<Pose> poses(count);
  for (Pose& pose : poses) pose = random_pose(random, skeleton);
  return poses;
}

TEST_P(BatchFkTest, EqualsPlainFkOnRandomRigs) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    RandomRigOptions options{.affine = trial % 3 == 0};
    if (trial % 3 == 1) std::erase(options.kinds, JointKind::kCharacter);
    const Skeleton skeleton = compile(random_rig(random, options));
    checked_frames(skeleton, some_poses(random, skeleton, 1 + trial % 19),
                   up_to(skeleton.joints.size()), up_to(skeleton.nodes.size()));
  }
}

TEST_P(BatchFkTest, TakesSomeJointsAndNodesInAnyOrder) {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Skeleton skeleton = compile(random_rig(random, {.nodes = 20, .branching = 0.6}));
    std::vector<int> joints = up_to(skeleton.joints.size());
    std::ranges::shuffle(joints, random);
    joints.resize(joints.size() / 2);
    checked_frames(skeleton, some_poses(random, skeleton, 11), joints, {17, 3, 17, 9, 0});
  }
}

TEST_P(BatchFkTest, ARowDoesNotDependOnItsPlace) {
  Random random(3);
  const Skeleton skeleton = compile(random_rig(random, {.affine = true}));
  const std::vector<int> joints = up_to(skeleton.joints.size());
  const std::vector<Pose> poses = some_poses(random, skeleton, 13);
  const std::vector<double> all = checked_frames(skeleton, poses, joints, {11});
  for (std::size_t row = 0; row < poses.size(); ++row) {
    const std::vector<double> alone = checked_frames(skeleton, {poses[row]}, joints, {11});
    EXPECT_TRUE(std::equal(alone.begin(), alone.end(), all.begin() + 7 * row)) << row;
  }
}

TEST_P(BatchFkTest, CopesWithHugeAnglesAndFlatNodes) {
  Rig rig;
  rig.graph.nodes = {{.name = "hub", .joint = Joint{.kind = JointKind::kContinuous}},
                     {.name = "rim",
                      .parent = "hub",
                      .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(1, 0, 0))},
                     {.name = "flat",
                      .parent = "rim",
                      .parent_from_joint = Eigen::Affine3d(Eigen::Scaling(1.0, 2.0, 0.0))}};
  const Skeleton skeleton = compile(rig);
  const std::vector<Pose> poses = {{0.0}, {EIGEN_PI}, {-12345.678}, {1e10}, {-1e12}};
  checked_frames(skeleton, poses, {0}, {1});
  checked_frames(skeleton, poses, {0}, {1, 2});
}

}  // namespace
}  // namespace rigcast::test
