#include "common/ik/lanes/arm_path.h"

#include <algorithm>
#include <functional>

#include "common/ik/constraints/acceptance.h"
#include "common/kinematics/fk.h"
#include "common/model/rotation.h"

namespace rigcast::ik {
namespace {

// Every option is named here, so that a new one fails to compile until the lanes' answer is stated.
bool lanes_support(const Options& options) {
  const auto& [search, method, tolerance, rotation_tolerance_rad, max_iterations, root_motion,
               joints, posture, styles, max_turn_rad, max_slide, time_step_s, collisions, anatomy,
               natural, floor_height, closes_every_loop, max_solutions, explains_misses, trace] =
      options;
  // The search and the tolerances are passed on. The root's motion and the locks are in the joints
  // that were selected. Collisions are the Avoider's, which rejects answers by way of `admits`.
  // Misses are the core's to explain.
  const auto only_locks = [](const JointSetting& setting) {
    const auto& [joint, locked, stiffness, own_max_turn_rad, own_max_slide] = setting;
    return locked || (stiffness == 1 && !own_max_turn_rad && !own_max_slide);
  };
  return method == Method::kDampedLeastSquares && max_iterations == 0 && max_solutions == 0 &&
         !trace && posture.joints.empty() && styles.empty() && max_turn_rad == kUnbounded &&
         max_slide == kUnbounded && !time_step_s && !natural && !floor_height &&
         !closes_every_loop && std::ranges::all_of(joints, only_locks);
}

arm::Search arm_search(Search search) {
  if (search == Search::kLocal) return arm::Search::kLocal;
  return search == Search::kFastest ? arm::Search::kFastest : arm::Search::kNearest;
}

}  // namespace

bool ArmPath::prepare(const Skeleton& skeleton, const Problem& problem, std::span<const int> joints,
                      std::span<const double> pose, const Cancelled& cancelled) {
  if (problem.goals.size() != 1 || !lanes_support(problem.options)) return false;
  const Goal& goal = problem.goals.front();
  const auto* kind = std::get_if<PoseGoal>(&goal.kind);
  if (kind == nullptr || goal.reference >= 0 || !kind->position_slack.isZero(0) ||
      !kind->rotation_slack_rad.isZero(0)) {
    return false;
  }
  skeleton_ = &skeleton;
  problem_ = &problem;
  joints_ = joints;
  targets_.clear();
  options_.position_tolerance = position_tolerance(skeleton, problem.options);
  options_.rotation_tolerance_rad = problem.options.rotation_tolerance_rad;
  options_.admits = nullptr;
  options_.cancelled = nullptr;
  if (cancelled) options_.cancelled = std::cref(cancelled);
  const Eigen::Vector3d& point = kind->point_in_node;
  const arm::Tip tip{goal.node,
                     {point.x(), point.y(), point.z()},
                     kind->position.has_value(),
                     kind->rotation.has_value()};
  return solver_.prepare(skeleton, pose, tip, joints);
}

arm::Target ArmPath::target() const {
  const auto& goal = std::get<PoseGoal>(problem_->goals.front().kind);
  arm::Target target;
  if (goal.position) Eigen::Vector3d::Map(target.position.data()) = *goal.position;
  if (goal.rotation) Eigen::Vector4d::Map(target.rotation.data()) = goal.rotation->coeffs();
  return target;
}

int ArmPath::solve(Search search, std::span<double> pose,
                   const std::function<bool(std::span<const double>)>& admits) {
  options_.admits = nullptr;
  if (admits) options_.admits = std::cref(admits);
  options_.search = arm_search(search);
  return solver_.solve(target(), options_, pose).iterations;
}

void ArmPath::add_row() { targets_.push_back(target()); }

void ArmPath::solve_rows(std::span<double> values) {
  options_.search = arm_search(problem_->options.search);
  results_.resize(targets_.size());
  solver_.solve_batch(targets_, options_, values, results_);
  targets_.clear();
}

bool ArmPath::confirm(Answer& answer) const {
  const Goal& goal = problem_->goals.front();
  const auto& pose = std::get<PoseGoal>(goal.kind);
  const Eigen::Affine3d world_from_tip = world_from_node(*skeleton_, answer.pose, goal.node);
  GoalResult result;
  if (pose.position) {
    result.position_error = (world_from_tip * pose.point_in_node - *pose.position).norm();
  }
  if (pose.rotation) {
    result.rotation_error_rad = pose.rotation->angularDistance(
        Eigen::Quaterniond(nearest_rotation(world_from_tip.linear())));
  }
  answer.goals.assign(1, result);
  answer.trace.clear();
  answer.solutions.clear();
  judge_answer(*skeleton_, *problem_, joints_, answer);
  return answer.outcome == Outcome::kReached;
}

}  // namespace rigcast::ik
