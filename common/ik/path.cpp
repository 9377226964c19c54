#include <algorithm>

#include "common/base/error.h"
#include "common/ik/packing.h"
#include "common/ik/solve.h"
#include "common/ik/workspace.h"
#include "common/kinematics/travel.h"

namespace rigcast::ik {
namespace {

int goals_reached(const Answer& answer) {
  return static_cast<int>(std::ranges::count_if(answer.goals, &GoalResult::reached));
}

// One path on its way through a workspace. The answer to each step is left in its `row_answer`.
class PathRun {
 public:
  PathRun(const Skeleton& skeleton, const Path& path, Workspace::Parts& parts, PathReport& report)
      : skeleton_(skeleton),
        path_(path),
        parts_(parts),
        answer_(parts.solvers.row_answer),
        report_(report) {}

  void solve_first() {
    parts_.solve(parts_.solvers.problem.options.search, answer_);
    report_.iterations += answer_.iterations;
    // The first step's own targets, solved again, are what the next step is measured from.
    other_ = answer_;
    parts_.solve_step(continuity_, other_);
  }

  // False if the step does not follow on from the one before.
  bool solve_next() {
    for (std::size_t index = 0; index < answer_.latents.size(); ++index) {
      parts_.solvers.problem.options.styles[index].latent = answer_.latents[index];
    }
    before_ = answer_.pose;
    parts_.solve_step(continuity_, answer_, Ways::kStraight);
    report_.iterations += answer_.iterations;
    const Options& options = parts_.solvers.problem.options;
    if (options.search != Search::kLocal && !options.time_step_s) {
      reach_more_by(Search::kLocal);
      if (reach_more_by(Search::kNearest)) return false;
    }
    return std::ranges::all_of(parts_.solvers.selection.joints(), [&](int joint) {
      return travel_between(skeleton_.joints[joint], before_, answer_.pose).turn_rad <=
             path_.max_step_rad;
    });
  }

 private:
  // Giving up the smooth answer is worth it only to reach more.
  bool reach_more_by(Search search) {
    if (answer_.outcome == Outcome::kReached || answer_.outcome == Outcome::kOutOfReach)
      return false;
    other_.pose = before_;
    parts_.solve(search, other_, Ways::kStraight);
    report_.iterations += other_.iterations;
    if (goals_reached(other_) <= goals_reached(answer_)) return false;
    std::swap(answer_, other_);
    // After a jump, the old home may lie on another branch.
    if (search != Search::kLocal) continuity_.home = answer_.pose;
    return true;
  }

  const Skeleton& skeleton_;
  const Path& path_;
  Workspace::Parts& parts_;
  Answer& answer_;
  PathReport& report_;
  Continuity continuity_;
  Answer other_;
  Pose before_;
};

}  // namespace

PathReport solve_path(const Skeleton& skeleton, const Problem& problem,
                      std::span<const double> seed, const Path& path, Workspace& workspace,
                      const Rows& rows, const Cancelled& cancelled) {
  const std::vector<int> joints = moving_joints(skeleton, problem, workspace);
  count_rows(problem, path.targets, packed_width(skeleton, joints), rows);
  const auto write = [&](std::size_t step, const Answer& answer) {
    write_row(skeleton, joints, answer, step, rows);
  };
  return follow_path(skeleton, problem, seed, path, workspace, write, cancelled);
}

PathReport follow_path(const Skeleton& skeleton, const Problem& problem,
                       std::span<const double> seed, const Path& path, Workspace& workspace,
                       const VisitStep& visit, const Cancelled& cancelled) {
  if (!(path.max_step_rad > 0)) refuse("max_step is {}; it must be positive", path.max_step_rad);
  Workspace::Parts& parts = workspace.parts();
  parts.solvers.open_rows(skeleton, problem, seed, cancelled);
  const std::size_t steps = count_rows(problem, path.targets);
  const std::size_t targets = target_width(problem);

  PathReport report;
  PathRun run(skeleton, path, parts, report);
  for (std::size_t step = 0; step < steps; ++step) {
    throw_if_cancelled(cancelled);
    try {
      read_targets(path.targets.subspan(step * targets, targets), parts.solvers.problem);
    } catch (const Error& error) {
      fail(error.code(), "step {}: {}", step, error.what());
    }
    if (step > 0 && problem.options.time_step_s && !path.times_s.empty()) {
      parts.solvers.set_time_step(path.times_s[step] - path.times_s[step - 1]);
    }
    if (step == 0) {
      run.solve_first();
    } else if (!run.solve_next()) {
      report.breaks.push_back(static_cast<int>(step));
    }
    visit(step, parts.solvers.row_answer);
  }
  return report;
}

}  // namespace rigcast::ik
