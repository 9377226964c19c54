// How the Core lists several solutions.

#include <algorithm>

#include "common/ik/core/core.h"

namespace rigcast::ik {

// `pose` is scratch, but for the joints that stay still.
int Core::gather_solutions(const Steering& steering, Pose& pose, int& budget) {
  const Stage stage{{0, static_cast<int>(objective_.blocks().size())}};
  int count = 0;
  const auto offer = [&](const Values& solution) {
    if (steering.admits) objective_.variables().store(solution, pose);
    if (!steering.admits || steering.admits(pose)) keep_if_new(solution, count);
  };
  offer(values_);
  scratch_ = values_;
  for (int failures = 0; search_ != Search::kLocal && budget > 0;) {
    failures = level_search_.restart(stage, failures, scratch_, budget) ? 0 : failures + 1;
    if (failures > 0) continue;
    if (!options_->posture.joints.empty()) serve_posture(scratch_, budget);
    offer(scratch_);
  }
  if (count > 0) values_ = solutions_.front();
  return count;
}

void Core::keep_if_new(const Values& solution, int& count) {
  const Variables& variables = objective_.variables();
  const auto is_same = [&](const Values& kept) { return !variables.distinct(kept, solution); };
  if (std::any_of(solutions_.begin(), solutions_.begin() + count, is_same)) return;
  if (std::ssize(solutions_) <= count) solutions_.resize(count + 1);
  solutions_[count] = solution;
  const auto distance = [&](int index) {
    return variables.squared_distance(solutions_[index], variables.seed());
  };
  for (int index = count; index > 0 && distance(index) < distance(index - 1); --index) {
    solutions_[index].swap(solutions_[index - 1]);
  }
  count = std::min(count + 1, options_->max_solutions);
}

}  // namespace rigcast::ik
