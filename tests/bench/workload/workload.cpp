#include "tests/bench/workload/workload.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "common/ik/solve.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"

namespace rigcast::bench {
namespace {

Range drawing_range(const SkeletonJoint& joint) {
  const Range limits = joint.limits[0];
  if (std::isfinite(limits.upper - limits.lower)) return limits;
  const double middle =
      std::clamp(0.0, limits.lower + std::numbers::pi, limits.upper - std::numbers::pi);
  return {middle - std::numbers::pi, middle + std::numbers::pi};
}

// Moves each scalar joint by up to `reach`, uniformly within its limits.
Pose draw_near(const Workload& work, Pose pose, double reach, std::mt19937_64& random) {
  for (const int index : work.joints) {
    const SkeletonJoint& joint = work.skeleton.joints[index];
    if (!is_scalar(joint.kind)) continue;
    const Range range = drawing_range(joint);
    double& value = pose[joint.offset];
    value = std::uniform_real_distribution(std::max(range.lower, value - reach),
                                           std::min(range.upper, value + reach))(random);
  }
  return pose;
}

// Up to 0.3 along each axis, and 0.3 rad about a random one.
void displace_base(const SkeletonJoint& joint, Pose& pose, std::mt19937_64& random) {
  Eigen::Vector3d axis;
  for (int k = 0; k < 3; ++k) {
    pose[joint.offset + k] = std::uniform_real_distribution(-0.3, 0.3)(random);
    axis[k] = std::normal_distribution()(random);
  }
  Eigen::Map<Eigen::Quaterniond> rotation(&pose[joint.offset + 3]);
  rotation = rotation_from_vector(0.3 * axis.normalized());
}

ik::Goal pose_goal(int node, const Eigen::Affine3d& frame) {
  return {node, ik::PoseGoal{frame.translation(), Eigen::Quaterniond(frame.linear())}};
}

void add_goals(const Skeleton& skeleton, int tip, const Eigen::Affine3d& world_from_tip,
               Request request, std::vector<ik::Goal>& goals) {
  ik::Goal& goal = goals.emplace_back(pose_goal(tip, world_from_tip));
  auto& pose = std::get<ik::PoseGoal>(goal.kind);
  if (request == Request::kRelative) {
    goal =
        pose_goal(tip, world_from_node(skeleton, skeleton.rest_pose, 0).inverse() * world_from_tip);
    goal.reference = 0;
  } else if (request == Request::kSlack) {
    pose.position_slack.setConstant(0.01);
    pose.rotation_slack_rad << 0.05, 0.05, kUnbounded;
  } else if (request == Request::kAim) {
    goal.kind = ik::AimGoal{.target = world_from_tip * Eigen::Vector3d(0, 0, 0.5)};
  } else if (request == Request::kAlign) {
    pose.rotation.reset();
    goals.push_back({tip, ik::AlignGoal{.direction = world_from_tip.linear().col(2)}});
  }
}

// The larger of the distance and the angle that are left. `tip` is seen from the goal's reference.
double error_of(const ik::Goal& goal, const Eigen::Affine3d& tip) {
  const auto off_z_rad = [&](const Eigen::Vector3d& direction) {
    const Eigen::Vector3d z = tip.linear().col(2);
    return std::atan2(z.cross(direction).norm(), z.dot(direction));
  };
  const auto beyond = [](const Eigen::Vector3d& slack, const Eigen::Vector3d& error) {
    return (error.cwiseAbs() - slack).cwiseMax(0).norm();
  };
  if (const auto* aim = std::get_if<ik::AimGoal>(&goal.kind)) {
    return off_z_rad(aim->target - tip.translation());
  }
  if (const auto* align = std::get_if<ik::AlignGoal>(&goal.kind))
    return off_z_rad(align->direction);
  const auto& pose = std::get<ik::PoseGoal>(goal.kind);
  const double distance = beyond(pose.position_slack, tip.translation() - *pose.position);
  if (!pose.rotation) return distance;
  const Eigen::AngleAxisd turn(pose.rotation->conjugate() * Eigen::Quaterniond(tip.linear()));
  return std::max(distance, beyond(pose.rotation_slack_rad, turn.angle() * turn.axis()));
}

}  // namespace

Workload::Workload(const Skeleton& skeleton, const std::vector<int>& tips, const Task& task,
                   std::size_t count)
    : skeleton(skeleton), tips(tips), count(count), middle(skeleton.rest_pose) {
  for (const int tip : tips) {
    judges_.emplace_back(skeleton, tip);
    add_goals(skeleton, tip, Eigen::Affine3d::Identity(), task.request, problem.goals);
  }
  problem.options.search = task.search;
  problem.options.position_tolerance = problem.options.rotation_tolerance_rad = kTolerance;
  ik::Workspace workspace;
  joints = ik::moving_joints(skeleton, problem, workspace);
  width = ik::packed_width(skeleton, joints);
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    const Range range = drawing_range(joint);
    if (is_scalar(joint.kind)) middle[joint.offset] = std::midpoint(range.lower, range.upper);
  }

  if (task.request == Request::kTimeStep) problem.options.time_step_s = 0.1;
  if (task.request == Request::kPosture) problem.options.posture = {joints, middle};

  const Draw draw = task.draw;
  std::mt19937_64 random(1);
  seeds.resize(count * width);
  for (std::size_t row = 0; row < count; ++row) {
    Pose truth = draw_near(*this, middle, draw == Draw::kNearMiddle ? 0.5 : kUnbounded, random);
    for (const int index : joints) {
      const SkeletonJoint& joint = skeleton.joints[index];
      if (joint.kind == JointKind::kFree) displace_base(joint, truth, random);
    }
    add_row(truth, task.request);
    ik::pack(skeleton, joints, draw == Draw::kWarm ? draw_near(*this, truth, 0.05, random) : middle,
             row_of(seeds, row));
  }
}

void Workload::add_row(const Pose& truth, Request request) {
  for (std::size_t index = 0; index < tips.size(); ++index) {
    Eigen::Affine3d tip = judges_[index].world_from_tip(truth);
    const bool is_far = request == Request::kFarTip && index + 1 == tips.size();
    if (is_far) tip.translation().x() += 3;
    const Eigen::Vector3d p = tip.translation();
    const Eigen::Quaterniond q(tip.linear());
    targets.insert(targets.end(), {p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w()});
    add_goals(skeleton, tips[index], tip, request, goals_);
    if (is_far) goals_.back().priority = 1;
  }
}

std::span<const ik::Goal> Workload::goals(std::size_t row) const {
  return std::span(goals_).subspan(row * problem.goals.size(), problem.goals.size());
}

std::span<const double> Workload::target(std::size_t row) const {
  return std::span(targets).subspan(row * 7 * tips.size(), 7 * tips.size());
}

std::span<double> Workload::row_of(std::vector<double>& rows, std::size_t row) const {
  return std::span(rows).subspan(row * width, width);
}

bool Workload::solves(std::size_t row, std::span<const double> answer) {
  Pose pose = middle;
  ik::unpack(skeleton, joints, answer, pose);
  for (const ik::Goal& goal : goals(row)) {
    KdlChain& judge = judges_[std::ranges::find(tips, goal.node) - tips.begin()];
    const Eigen::Affine3d tip =
        world_from_node(skeleton, pose, goal.reference).inverse() * judge.world_from_tip(pose);
    if (goal.priority == 0 && !(error_of(goal, tip) <= kTolerance)) return false;
  }
  return std::ranges::all_of(
      joints, [&](int joint) { return within_limits(skeleton.joints[joint], pose); });
}

double Workload::share_solved(std::vector<double>& answers) {
  double solved = 0;
  for (std::size_t row = 0; row < count; ++row) solved += solves(row, row_of(answers, row)) ? 1 : 0;
  return solved / static_cast<double>(count);
}

double Workload::mean_motion(std::vector<double>& answers) {
  const auto rows = [&](std::vector<double>& all) {
    return Eigen::MatrixXd::Map(all.data(), static_cast<int>(width), static_cast<int>(count));
  };
  return (rows(answers) - rows(seeds)).colwise().norm().mean();
}

bool Workload::suits_peers() const {
  for (int node : tips) {
    for (; node >= 0; node = skeleton.nodes[node].parent) {
      const int joint = skeleton.nodes[node].joint;
      if (joint >= 0 && skeleton.joints[joint].leader >= 0) return false;
    }
  }
  return true;
}

}  // namespace rigcast::bench
