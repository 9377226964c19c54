#include "ik/workspace.h"

#include <algorithm>
#include <tuple>

#include "model/error.h"

namespace rigcast::ik {
namespace {

// The *shape* of a problem is what Selection::choose() and Objective::build() read of it.

bool goals_have_one_shape(const Goal& a, const Goal& b) {
  const auto shape = [](const Goal& goal) {
    return std::tuple(goal.node, goal.kind.index(), goal.reference, goal.stop_node, goal.weight,
                      goal.priority, target_width(goal));
  };
  if (shape(a) != shape(b)) return false;
  if (const auto* pose = std::get_if<PoseGoal>(&a.kind)) {
    return pose->point_in_node == std::get<PoseGoal>(b.kind).point_in_node;
  }
  const auto* pole = std::get_if<PoleGoal>(&a.kind);
  return pole == nullptr || (pole->upper_node == std::get<PoleGoal>(b.kind).upper_node &&
                             pole->lower_node == std::get<PoleGoal>(b.kind).lower_node);
}

// Settings and postures are rare enough not to be compared.
bool have_one_shape(const Problem& a, const Problem& b) {
  const auto is_plain = [](const Options& options) {
    return options.joints.empty() && options.posture.joints.empty();
  };
  const auto shape = [](const Options& options) {
    return std::tie(options.position_tolerance, options.rotation_tolerance_rad, options.root_motion,
                    options.max_turn_rad, options.max_slide);
  };
  return is_plain(a.options) && is_plain(b.options) && shape(a.options) == shape(b.options) &&
         std::ranges::equal(a.options.styles, b.options.styles, {}, &StyleUse::prior,
                            &StyleUse::prior) &&
         std::ranges::equal(a.goals, b.goals, goals_have_one_shape);
}

}  // namespace

Workspace::Workspace() : parts_(std::make_unique<Parts>()) {}
Workspace::~Workspace() = default;
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;

void Workspace::Parts::adopt(const Skeleton& skeleton, const Problem& given,
                             std::span<const double> seed, const Cancelled& cancelled) {
  validate(skeleton, given);
  if (seed.size() != skeleton.rest_pose.size()) {
    refuse("the seed has {} numbers, and a pose of this rig {}", seed.size(),
           skeleton.rest_pose.size());
  }
  const bool familiar = skeleton_ == &skeleton && !rig_.owner_before(skeleton.rig) &&
                        !skeleton.rig.owner_before(rig_) && have_one_shape(problem, given);
  cancelled_ = &cancelled;
  skeleton_ = nullptr;
  problem = given;
  if (!familiar) {
    core_ready_ = false;
    selection.choose(skeleton, problem);
    rig_ = skeleton.rig;
  }
  skeleton_ = &skeleton;
}

void Workspace::Parts::open(const Skeleton& skeleton, const Problem& given,
                            std::span<const double> seed, const Cancelled& cancelled) {
  adopt(skeleton, given, seed, cancelled);
  fits_arm = arm_path.prepare(skeleton, problem, selection.joints(), seed, cancelled);
}

void Workspace::Parts::open_rows(const Skeleton& skeleton, const Problem& given,
                                 std::span<const double> seed, const Cancelled& cancelled) {
  adopt(skeleton, given, seed, cancelled);
  problem.options.max_solutions = 0;
  problem.options.trace = false;
  fits_arm = arm_path.prepare(skeleton, problem, selection.joints(), seed, cancelled);
  row_answer.pose.assign(seed.begin(), seed.end());
  row_answer.latents.resize(problem.options.styles.size());
}

void Workspace::Parts::solve(Search search, Answer& answer) {
  if (!fits_arm) {
    solve_by_core(search, answer);
    return;
  }
  const int iterations = arm_path.solve(search, answer.pose);
  conclude(answer);
  answer.iterations += iterations;
}

void Workspace::Parts::conclude(Answer& answer) {
  answer.iterations = 0;
  if (!arm_path.confirm(answer)) solve_by_core(Search::kLocal, answer);
}

void Workspace::Parts::solve_by_core(Search search, Answer& answer) {
  if (!core_ready_ || !core_.is_prepared_for(answer.pose)) {
    core_ready_ = false;
    core_.prepare(*skeleton_, problem, selection, answer.pose);
    core_ready_ = true;
  }
  core_.solve(search, answer, *cancelled_);
}

}  // namespace rigcast::ik
