#include "ik/solve.h"

#include "ik/workspace.h"

namespace rigcast::ik {

void solve(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
           Workspace& workspace, Answer& answer, const Cancelled& cancelled) {
  Workspace::Parts& parts = workspace.parts();
  parts.open(skeleton, problem, seed, cancelled);
  if (seed.data() != answer.pose.data()) answer.pose.assign(seed.begin(), seed.end());
  answer.joints.assign(parts.selection.joints().begin(), parts.selection.joints().end());
  answer.latents.resize(problem.options.styles.size());
  parts.solve(problem.options.search, answer);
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
  parts.open(skeleton, problem, skeleton.rest_pose, never);
  const Selection& selection = parts.selection;
  return {selection.joints().begin(), selection.joints().end()};
}

}  // namespace rigcast::ik
