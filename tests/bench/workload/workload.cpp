#include "tests/bench/workload/workload.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "common/ik/solve.h"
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

}  // namespace

Workload::Workload(const Skeleton& skeleton, const std::vector<int>& tips, Draw draw,
                   std::size_t count)
    : skeleton(skeleton), tips(tips), count(count), middle(skeleton.rest_pose) {
  for (const int tip : tips) {
    judges_.emplace_back(skeleton, tip);
    problem.goals.push_back({.node = tip,
                             .kind = ik::PoseGoal{.position = Eigen::Vector3d::Zero(),
                                                  .rotation = Eigen::Quaterniond::Identity()}});
  }
  problem.options.search = draw == Draw::kWarm ? ik::Search::kNearest : ik::Search::kFastest;
  problem.options.position_tolerance = problem.options.rotation_tolerance_rad = kTolerance;
  ik::Workspace workspace;
  joints = ik::moving_joints(skeleton, problem, workspace);
  width = ik::packed_width(skeleton, joints);
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    const Range range = drawing_range(joint);
    if (is_scalar(joint.kind)) middle[joint.offset] = std::midpoint(range.lower, range.upper);
  }

  std::mt19937_64 random(1);
  seeds.resize(count * width);
  for (std::size_t row = 0; row < count; ++row) {
    Pose truth = draw_near(*this, middle, draw == Draw::kNearMiddle ? 0.5 : kUnbounded, random);
    for (const int index : joints) {
      const SkeletonJoint& joint = skeleton.joints[index];
      if (joint.kind == JointKind::kFree) displace_base(joint, truth, random);
    }
    for (KdlChain& judge : judges_) {
      const Eigen::Isometry3d tip = judge.world_from_tip(truth);
      const Eigen::Vector3d p = tip.translation();
      const Eigen::Quaterniond q(tip.linear());
      targets.insert(targets.end(), {p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w()});
    }
    ik::pack(skeleton, joints, draw == Draw::kWarm ? draw_near(*this, truth, 0.05, random) : middle,
             row_of(seeds, row));
  }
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
  const double* goal = target(row).data();
  for (KdlChain& judge : judges_) {
    const Eigen::Isometry3d tip = judge.world_from_tip(pose);
    const double distance = (tip.translation() - Eigen::Vector3d(goal)).norm();
    const double angle =
        Eigen::Quaterniond(goal + 3).angularDistance(Eigen::Quaterniond(tip.linear()));
    if (!(distance <= kTolerance && angle <= kTolerance)) return false;
    goal += 7;
  }
  return std::ranges::all_of(
      joints, [&](int joint) { return within_limits(skeleton.joints[joint], pose); });
}

double Workload::share_solved(std::vector<double>& answers) {
  double solved = 0;
  for (std::size_t row = 0; row < count; ++row) solved += solves(row, row_of(answers, row)) ? 1 : 0;
  return solved / static_cast<double>(count);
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
