#include "common/ik/solve.h"

#include "common/ik/workspace.h"

namespace rigcast::ik {
namespace {

Workspace::Parts& open_for(const Skeleton& skeleton, const Problem& problem,
                           std::span<const double> seed, Workspace& workspace, Answer& answer,
                           const Cancelled& cancelled) {
  Workspace::Parts& parts = workspace.parts();
  parts.solvers.open(skeleton, problem, seed, cancelled);
  if (seed.data() != answer.pose.data()) answer.pose.assign(seed.begin(), seed.end());
  answer.joints.assign(parts.solvers.selection.joints().begin(),
                       parts.solvers.selection.joints().end());
  answer.collides = answer.is_below_floor = false;
  answer.contacts.clear();
  answer.latents.resize(problem.options.styles.size());
  return parts;
}

}  // namespace

void solve(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
           Workspace& workspace, Answer& answer, const Cancelled& cancelled) {
  open_for(skeleton, problem, seed, workspace, answer, cancelled)
      .solve(problem.options.search, answer);
}

void solve_step(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
                Continuity& continuity, Workspace& workspace, Answer& answer,
                const Cancelled& cancelled) {
  open_for(skeleton, problem, seed, workspace, answer, cancelled).solve_step(continuity, answer);
}

Answer solve(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed) {
  Workspace workspace;
  Answer answer;
  solve(skeleton, problem, seed, workspace, answer);
  return answer;
}

std::vector<int> moving_joints(const Skeleton& skeleton, const Problem& problem,
                               Workspace& workspace) {
  Workspace::Parts& parts = workspace.parts();
  const Cancelled never;
  parts.solvers.open(skeleton, problem, skeleton.rest_pose, never);
  const Selection& selection = parts.solvers.selection;
  return {selection.joints().begin(), selection.joints().end()};
}

}  // namespace rigcast::ik
