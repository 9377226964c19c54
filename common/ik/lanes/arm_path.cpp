#include "ik/arm_path.h"

#include <algorithm>
#include <functional>

#include "ik/objective.h"
#include "kinematics/fk.h"
#include "model/rotation.h"

namespace rigcast::ik {
namespace {

bool has_plain_options(const Options& options) {
  const auto only_locks = [](const JointSetting& setting) {
    return setting.locked ||
           (setting.stiffness == 1 && !setting.max_turn_rad && !setting.max_slide);
  };
  return options.method == Method::kDampedLeastSquares && options.max_iterations == 0 &&
         options.max_solutions == 0 && !options.trace && options.posture.joints.empty() &&
         options.styles.empty() && options.max_turn_rad == kUnbounded &&
         options.max_slide == kUnbounded && std::ranges::all_of(options.joints, only_locks);
}

arm::Search arm_search(Search search) {
  if (search == Search::kLocal) return arm::Search::kLocal;
  return search == Search::kFastest ? arm::Search::kFastest : arm::Search::kNearest;
}

}  // namespace

bool ArmPath::prepare(const Skeleton& skeleton, const Problem& problem, std::span<const int> joints,
                      std::span<const double> pose, const Cancelled& cancelled) {
  if (problem.goals.size() != 1 || !has_plain_options(problem.options)) return false;
  const Goal& goal = problem.goals.front();
  const auto* kind = std::get_if<PoseGoal>(&goal.kind);
  if (kind == nullptr || goal.reference >= 0 || !kind->position_slack.isZero(0) ||
      !kind->rotation_slack_rad.isZero(0)) {
    return false;
  }
  skeleton_ = &skeleton;
  problem_ = &problem;
  targets_.clear();
  options_.position_tolerance = position_tolerance(skeleton, problem.options);
  options_.rotation_tolerance_rad = problem.options.rotation_tolerance_rad;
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

int ArmPath::solve(Search search, std::span<double> pose) {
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
  if (!(result.position_error <= options_.position_tolerance &&
        result.rotation_error_rad <= options_.rotation_tolerance_rad)) {
    return false;
  }
  answer.outcome = Outcome::kReached;
  answer.goals.assign(1, result);
  answer.blocking_joints.clear();
  answer.trace.clear();
  answer.solutions.clear();
  return true;
}

}  // namespace rigcast::ik
