#include "ik/workspace.h"

#include "model/error.h"

namespace rigcast::ik {

Workspace::Workspace() : parts_(std::make_unique<Parts>()) {}
Workspace::~Workspace() = default;
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;

void Workspace::Parts::open(const Skeleton& skeleton, const Problem& problem,
                            std::span<const double> seed, const Cancelled& cancelled) {
  validate(skeleton, problem);
  if (seed.size() != skeleton.rest_pose.size()) {
    refuse("the seed has {} numbers, and a pose of this rig {}", seed.size(),
           skeleton.rest_pose.size());
  }
  skeleton_ = &skeleton;
  problem_ = &problem;
  cancelled_ = &cancelled;
  selection.choose(skeleton, problem);
  fits_arm = arm_path.prepare(skeleton, problem, selection.joints(), seed, cancelled);
  core_ready_ = false;
}

void Workspace::Parts::open_rows(const Skeleton& skeleton, const Problem& problem,
                                 std::span<const double> seed, const Cancelled& cancelled) {
  row_problem = problem;
  row_problem.options.max_solutions = 0;
  row_problem.options.trace = false;
  open(skeleton, row_problem, seed, cancelled);
  row_answer.pose.assign(seed.begin(), seed.end());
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
  if (arm_path.confirm(answer)) return;
  // Building anew keeps one row's pose from leaving any mark on another's answer.
  forget_mechanism();
  solve_by_core(Search::kLocal, answer);
}

void Workspace::Parts::solve_by_core(Search search, Answer& answer) {
  if (!core_ready_) core_.prepare(*skeleton_, *problem_, selection, answer.pose);
  core_ready_ = true;
  core_.solve(search, answer, *cancelled_);
}

}  // namespace rigcast::ik
