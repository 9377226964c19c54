#include <algorithm>
#include <cmath>

#include "ik/packing.h"
#include "ik/solve.h"
#include "ik/workspace.h"
#include "model/error.h"

namespace rigcast::ik {
namespace {

// The most that any joint turns between two packed rows.
double largest_turn_between(const Skeleton& skeleton, std::span<const int> joints, const double* a,
                            const double* b) {
  double largest_rad = 0;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    if (const Slice slice = channel_slice(joint, Channel::kRotation); slice.width > 0) {
      const Eigen::Quaterniond from(a + slice.offset);
      largest_rad =
          std::max(largest_rad, from.angularDistance(Eigen::Quaterniond(b + slice.offset)));
    } else if (joint.kind != JointKind::kPrismatic) {
      for (int i = joint.kind == JointKind::kPlanar ? 2 : 0; i < joint.width; ++i) {
        largest_rad = std::max(largest_rad, std::abs(a[i] - b[i]));
      }
    }
    a += joint.width;
    b += joint.width;
  }
  return largest_rad;
}

int goals_reached(const Answer& answer) {
  return static_cast<int>(std::ranges::count_if(answer.goals, &GoalResult::reached));
}

}  // namespace

PathReport solve_path(const Skeleton& skeleton, const Problem& problem,
                      std::span<const double> seed, const Path& path, Workspace& workspace,
                      const Rows& rows, const Cancelled& cancelled) {
  if (!(path.max_step_rad > 0)) refuse("max_step is {}; it must be positive", path.max_step_rad);
  Workspace::Parts& parts = workspace.parts();
  parts.open_rows(skeleton, problem, seed, cancelled);
  const std::span<const int> joints = parts.selection.joints();
  const std::size_t width = packed_width(skeleton, joints);
  const std::size_t targets = target_width(problem);
  const std::size_t steps = count_rows(problem, path.targets, static_cast<int>(width), rows);
  const Search search = problem.options.search;
  Answer& answer = parts.row_answer;

  PathReport report;
  for (std::size_t step = 0; step < steps; ++step) {
    throw_if_cancelled(cancelled);
    try {
      read_targets(path.targets.subspan(step * targets, targets), parts.problem);
    } catch (const Error& error) {
      fail(error.code(), "step {}: {}", step, error.what());
    }
    for (std::size_t index = 0; index < report.latents.size(); ++index) {
      parts.problem.options.styles[index].latent = report.latents[index];
    }
    parts.solve(step == 0 ? search : Search::kLocal, answer);
    report.iterations += answer.iterations;
    write_row(skeleton, joints, answer, step, rows);
    report.latents = answer.latents;
    if (step == 0) continue;

    const std::span<const double> before = rows.values.subspan((step - 1) * width, width);
    const std::span<const double> now = rows.values.subspan(step * width, width);
    if (answer.outcome != Outcome::kReached && answer.outcome != Outcome::kOutOfReach &&
        search != Search::kLocal) {
      // A jump is worth its break only if it reaches more.
      const int reached_locally = goals_reached(answer);
      unpack(skeleton, joints, before, answer.pose);
      parts.solve(Search::kNearest, answer);
      report.iterations += answer.iterations;
      if (goals_reached(answer) > reached_locally) {
        write_row(skeleton, joints, answer, step, rows);
        report.latents = answer.latents;
        report.breaks.push_back(static_cast<int>(step));
        continue;
      }
      unpack(skeleton, joints, now, answer.pose);
    }
    if (largest_turn_between(skeleton, joints, before.data(), now.data()) > path.max_step_rad) {
      report.breaks.push_back(static_cast<int>(step));
    }
  }
  return report;
}

}  // namespace rigcast::ik
