#include "tests/unit/common/ik/fixtures.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/ik/core/objective.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"
#include "tests/unit/common/ik/any_goal.h"

namespace rigcast::test {
namespace {

void add_bone(Rig& rig, const std::string& name, const std::string& parent,
              const Eigen::Vector3d& offset, const Joint& joint = {}) {
  rig.graph.nodes.push_back({.name = name,
                             .parent = parent,
                             .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(offset)),
                             .joint = joint,
                             .mass_kg = 1});
}

}  // namespace

Rig planar_arm(int links, Range limits) {
  Rig rig;
  const JointKind kind =
      std::isfinite(limits.lower) ? JointKind::kRevolute : JointKind::kContinuous;
  std::string parent;
  for (int i = 0; i < links; ++i) {
    add_bone(rig, fmt::format("l{}", i), parent, {i == 0 ? 0.0 : 1.0, 0, 0},
             {.kind = kind, .limits = {limits}});
    parent = rig.graph.nodes.back().name;
  }
  add_bone(rig, "tip", parent, {1, 0, 0});
  return rig;
}

Rig ball_limb() {
  Rig rig;
  add_bone(rig, "shoulder", "", {0, 0, 0}, {.kind = JointKind::kBall});
  add_bone(rig, "elbow", "shoulder", {1, 0, 0}, {.kind = JointKind::kBall});
  add_bone(rig, "wrist", "elbow", {1, 0, 0});
  return rig;
}

Rig six_axis_arm() {
  Rig rig;
  const auto about = [](int axis) {
    return Joint{.kind = JointKind::kRevolute,
                 .axis = Eigen::Vector3d::Unit(axis),
                 .limits = {Range{-2 * std::numbers::pi, 2 * std::numbers::pi}}};
  };
  add_bone(rig, "a0", "", {0, 0, 0.2}, about(2));
  add_bone(rig, "a1", "a0", {0, 0, 0.1}, about(1));
  add_bone(rig, "a2", "a1", {0, 0, 0.5}, about(1));
  add_bone(rig, "a3", "a2", {0, 0, 0.2}, about(2));
  add_bone(rig, "a4", "a3", {0, 0, 0.2}, about(1));
  add_bone(rig, "a5", "a4", {0, 0, 0}, about(2));
  add_bone(rig, "tip", "a5", {0, 0, 0.1});
  return rig;
}

Rig torso() {
  Rig rig;
  const Joint bone{.kind = JointKind::kCharacter};
  add_bone(rig, "hips", "", {0, 0, 1}, {.kind = JointKind::kCharacter, .motion_root = true});
  add_bone(rig, "spine", "hips", {0, 0, 0.1}, bone);
  for (const double sign : {1.0, -1.0}) {
    const std::string side = sign > 0 ? "left_" : "right_";
    add_bone(rig, side + "shoulder", "spine", {0.2 * sign, 0, 0.4}, bone);
    add_bone(rig, side + "elbow", side + "shoulder", {0.3 * sign, 0, 0}, bone);
    add_bone(rig, side + "hand", side + "elbow", {0.3 * sign, 0, 0}, bone);
  }
  return rig;
}

ik::Goal position_goal(const Skeleton& skeleton, const std::string& node,
                       const Eigen::Vector3d& position) {
  return {skeleton.node_index.at(node), ik::PoseGoal{.position = position}};
}

ik::Goal pose_goal_at(const Skeleton& skeleton, const Pose& pose, int node, int reference) {
  const Eigen::Affine3d frame = seen_from(skeleton, pose, node, reference);
  const Eigen::Quaterniond rotation(nearest_rotation(frame.linear()));
  return {node, ik::PoseGoal{frame.translation(), rotation.normalized()}, reference};
}

ik::Goal random_goal_at(Random& random, const Skeleton& skeleton, const Pose& pose) {
  const auto any_node = [&] { return static_cast<int>(random() % skeleton.nodes.size()); };
  const int node = any_node();
  const int other = any_node();
  const int reference = random() % 3 == 0 && other != node ? other : -1;
  const Eigen::Affine3d frame = seen_from(skeleton, pose, node, reference);
  const Eigen::Vector3d point = 0.1 * skeleton.size * random_direction(random);
  const Eigen::Vector3d axis = random_direction(random);
  const int parent = skeleton.nodes[node].parent;
  // A new kind gets a case of its own here without being named.
  constexpr std::size_t kCases = std::variant_size_v<ik::GoalKind> + 1;
  const std::size_t choice = random() % kCases;
  if (choice > 5) {
    if (const auto goal = goal_of_kind_at(choice - 1, random, skeleton, pose, node, reference))
      return *goal;
  }
  switch (choice) {
    case 0:
      return {node, ik::PoseGoal{.position = frame * point, .point_in_node = point}, reference};
    case 1:
      return {node, ik::AimGoal{frame * (point + skeleton.size * axis), axis, point}, reference};
    case 2:
      return {node, ik::AlignGoal{frame.linear() * axis, axis}, reference};
    case 3: {
      const int subject = random() % 2 == 0 ? -1 : node;
      return {subject, ik::CenterOfMassGoal{center_of(skeleton, pose, subject, reference)},
              reference};
    }
    case 4:
      if (parent >= 0 && skeleton.nodes[node].subtree_end > node + 1) {
        const Eigen::Vector3d upper = seen_from(skeleton, pose, parent, reference).translation();
        return {node, ik::PoleGoal{3 * frame.translation() - 2 * upper, parent, node + 1},
                reference};
      }
      [[fallthrough]];
    default:
      return pose_goal_at(skeleton, pose, node, reference);
  }
}

Eigen::Vector3d position_of(const Skeleton& skeleton, const Pose& pose, const std::string& node) {
  return world_from_node(skeleton, pose, skeleton.node_index.at(node)).translation();
}

void expect_honest(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed,
                   const ik::Answer& answer) {
  Pose rebuilt = seed;
  std::vector<double> row(ik::packed_width(skeleton, answer.joints));
  ik::pack(skeleton, answer.joints, answer.pose, row);
  ik::unpack(skeleton, answer.joints, row, rebuilt);
  EXPECT_EQ(rebuilt, answer.pose) << "a joint that is not listed has moved";
  for (const int joint : answer.joints) {
    EXPECT_TRUE(within_limits(skeleton.joints[joint], answer.pose)) << skeleton.joints[joint].name;
  }

  const ik::Options& options = problem.options;
  const double tolerance =
      options.position_tolerance > 0 ? options.position_tolerance : 1e-5 * skeleton.size;
  ASSERT_EQ(answer.goals.size(), problem.goals.size());
  for (std::size_t index = 0; index < answer.goals.size(); ++index) {
    const ik::GoalResult& told = answer.goals[index];
    EXPECT_EQ(told.reached(), told.position_error <= tolerance &&
                                  told.rotation_error_rad <= options.rotation_tolerance_rad);
    const ik::GoalResult truth = judge(skeleton, answer.pose, problem.goals[index]);
    EXPECT_NEAR(told.position_error, truth.position_error, 1e-8 * skeleton.size) << index;
    EXPECT_NEAR(told.rotation_error_rad, truth.rotation_error_rad, 1e-8) << index;
  }
  EXPECT_EQ(answer.outcome == ik::Outcome::kReached,
            std::ranges::all_of(answer.goals, &ik::GoalResult::reached));
}

void expect_jacobian_matches_differences(const Skeleton& skeleton, const ik::Problem& problem,
                                         const Pose& seed,
                                         std::span<const ik::ClearanceRow> clearances) {
  ik::Selection selection;
  selection.choose(skeleton, problem);
  selection.keep_clear(skeleton, clearances);
  ik::Objective objective;
  objective.build(skeleton, problem, selection, seed);
  objective.variables().set_seed(seed);
  const ik::Values centre = objective.variables().seed();
  const int blocks = static_cast<int>(objective.blocks().size());
  objective.evaluate(centre, blocks);
  objective.linearise(centre);

  constexpr double kStep = 1e-6;
  for (int column = 0; column < objective.variables().columns(); ++column) {
    std::vector<Eigen::Vector3d> slopes(blocks, Eigen::Vector3d::Zero());
    for (const double sign : {1.0, -1.0}) {
      std::vector<double> step(objective.variables().columns());
      step[column] = sign * kStep;
      ik::Values moved;
      objective.variables().advance(centre, step, moved);
      objective.evaluate(moved, blocks);
      for (int i = 0; i < blocks; ++i)
        slopes[i] += objective.blocks()[i].residual / (2 * step[column]);
    }
    for (int i = 0; i < blocks; ++i) {
      ASSERT_LT((slopes[i] - objective.jacobian().column(column)[i]).norm(),
                1e-5 * (1 + slopes[i].norm()))
          << "goal kind " << objective.goals()[objective.blocks()[i].goal]->kind.index();
    }
  }
}

ik::Answer solve_honestly(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed) {
  ik::Answer answer = ik::solve(skeleton, problem, seed);
  expect_honest(skeleton, problem, seed, answer);
  return answer;
}

RowBuffers::RowBuffers(const Skeleton& skeleton, const ik::Problem& problem, std::size_t count)
    : outcomes(count), errors(2 * count * problem.goals.size()) {
  ik::Workspace workspace;
  joints = ik::moving_joints(skeleton, problem, workspace);
  width = ik::packed_width(skeleton, joints);
  values.resize(count * width);
}

std::vector<double> RowBuffers::row(std::size_t index) const {
  const std::span<const double> numbers = std::span(values).subspan(index * width, width);
  return {numbers.begin(), numbers.end()};
}

}  // namespace rigcast::test
