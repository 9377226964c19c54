#include "fixtures.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinematics/fk.h"
#include "kinematics/pose.h"
#include "model/rotation.h"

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

Eigen::Affine3d seen_from(const Skeleton& skeleton, const Pose& pose, int node, int reference) {
  return world_from_node(skeleton, pose, reference).inverse() *
         world_from_node(skeleton, pose, node);
}

Eigen::Vector3d center_of(const Skeleton& skeleton, const Pose& pose, int node, int reference) {
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  double mass_kg = 0;
  const auto end = node < 0 ? std::ssize(skeleton.nodes) : skeleton.nodes[node].subtree_end;
  for (int index = std::max(node, 0); index < end; ++index) {
    const Node& body = *skeleton.nodes[index].source;
    moment += body.mass_kg * (seen_from(skeleton, pose, index, reference) * body.center_of_mass);
    mass_kg += body.mass_kg;
  }
  return moment / mass_kg;
}

double angle_between(const Eigen::Vector3d& a, const Eigen::Vector3d& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

bool has_slack(const ik::Goal& goal) {
  if (const auto* pose = std::get_if<ik::PoseGoal>(&goal.kind)) {
    return !pose->position_slack.isZero() || !pose->rotation_slack_rad.isZero();
  }
  const auto* aim = std::get_if<ik::AimGoal>(&goal.kind);
  return aim != nullptr && aim->slack_rad > 0;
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
  switch (random() % 6) {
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

ik::GoalResult judge(const Skeleton& skeleton, const Pose& pose, const ik::Goal& goal) {
  const Eigen::Affine3d frame = seen_from(skeleton, pose, goal.node, goal.reference);
  ik::GoalResult left;
  if (const auto* full = std::get_if<ik::PoseGoal>(&goal.kind)) {
    if (full->position)
      left.position_error = (frame * full->point_in_node - *full->position).norm();
    if (full->rotation) {
      left.rotation_error_rad =
          full->rotation->angularDistance(Eigen::Quaterniond(nearest_rotation(frame.linear())));
    }
  } else if (const auto* aim = std::get_if<ik::AimGoal>(&goal.kind)) {
    left.rotation_error_rad =
        angle_between(frame.linear() * aim->axis_in_node, aim->target - frame * aim->point_in_node);
  } else if (const auto* align = std::get_if<ik::AlignGoal>(&goal.kind)) {
    left.rotation_error_rad = angle_between(frame.linear() * align->axis_in_node, align->direction);
  } else if (const auto* pole = std::get_if<ik::PoleGoal>(&goal.kind)) {
    const auto origin = [&](int node) -> Eigen::Vector3d {
      return seen_from(skeleton, pose, node, goal.reference).translation();
    };
    const Eigen::Vector3d upper = origin(pole->upper_node);
    const Eigen::Vector3d line = (origin(pole->lower_node) - upper).normalized();
    const Eigen::Vector3d bend = line.cross(frame.translation() - upper);
    left.position_error = bend.norm() * angle_between(bend, line.cross(pole->target - upper));
  } else {
    left.position_error = (center_of(skeleton, pose, goal.node, goal.reference) -
                           std::get<ik::CenterOfMassGoal>(goal.kind).position)
                              .norm();
  }
  return left;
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
    if (has_slack(problem.goals[index])) continue;
    const ik::GoalResult truth = judge(skeleton, answer.pose, problem.goals[index]);
    EXPECT_NEAR(told.position_error, truth.position_error, 1e-8 * skeleton.size) << index;
    EXPECT_NEAR(told.rotation_error_rad, truth.rotation_error_rad, 1e-8) << index;
  }
  EXPECT_EQ(answer.outcome == ik::Outcome::kReached,
            std::ranges::all_of(answer.goals, &ik::GoalResult::reached));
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
