#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include <algorithm>
#include "common/ik/core/objective.h"
#include "common/ik/core/stepper.h"
#include "common/ik/solve.h"

namespace rigcast::ik {

// What a descent minimises. The blocks before its level are held.
struct Stage {
  // Which held goals have their joints frozen. A limb stretched toward a far goal is worsened by
  // motions that, to first order, do not move it, so only freezing the limb is sure to keep it.
  enum class Freeze { kNone, kUnmet, kAll };

  Level level;
  bool serves_posture = false;  // In place of the level, which is then empty.
  Freeze freeze = Freeze::kNone;
  bool ignores_holds = false;  // Those of goals, that is. Constraints stay.
  // Keeps the level from moving along directions in which it gains less than the root of this.
  double least_damping = 0;
  // A step that gains less than this share of the cost is no progress.
  double least_gain_share = 1e-14;
};

enum class Stop { kMet, kStalled, kOutOfIterations };

// Gauss-Newton steps on an objective. Each call leaves it evaluated at `values`, and takes its
// iterations out of `budget`.
class Descent {
 public:
  // `trace` may be null.
  void begin(Objective& objective, Method method, std::vector<double>* trace,
             const Cancelled& cancelled);

  // Takes only steps that lower the cost and keep the holds, so it always converges.
  Stop descend_monotone(const Stage& stage, Values& values, int& budget);

  // Takes every step, on the holds and the level together, and gives up as soon as progress slows.
  // Quicker to an answer, but worth nothing unless it gets there.
  Stop descend_nonmonotone(const Stage& stage, Values& values, int& budget);

  // Evaluates `values`, and corrects them if they break a hold. False if that fails.
  bool restore_holds(const Stage& stage, Values& values);

  // The way down for each column, within the holds but regardless of its own bounds.
  std::span<const double> slopes(const Stage& stage, const Values& values);

  // The share of the level's error that one step would remove, going by the Jacobian alone.
  double predicted_share(const Stage& stage, const Values& values);

  // Polls for cancellation, linearises the objective, and freezes what the stage says.
  void linearise(const Stage& stage, const Values& values);

  [[nodiscard]] double cost(const Stage& stage, const Values& values) const;
  // For caps so tight that most joints meet them; see kUntilOptimal. It lasts until begin().
  void solve_steps_exactly() { exact_steps_ = true; }
  void stop_tracing() { trace_ = nullptr; }

 private:
  void monotone_step(const Stage& stage, const Values& values, double damping_factor);
  void nonmonotone_step(const Stage& stage, int end_block);
  void chord_step(int end_block, const Values& values);
  void pull_by_transpose(const Level& level);
  void solve_step(int end_block, int max_passes);
  void shorten_step(double factor, double max_turn_rad, double posture_cost = 0);
  [[nodiscard]] double predicted_gain(const Stage& stage) const;
  [[nodiscard]] double least_gain(const Stage& stage, double cost) const;
  [[nodiscard]] double cost_with_holds(int end_block) const;
  [[nodiscard]] bool would_meet(int end_block, double shrink) const;
  [[nodiscard]] bool met(const Stage& stage, double cost) const;
  void record(double cost);

  Objective* objective_ = nullptr;
  Method method_ = Method::kDampedLeastSquares;
  std::vector<double>* trace_ = nullptr;
  const Cancelled* cancelled_ = nullptr;
  int work_since_poll_ = 0;
  bool exact_steps_ = false;

  Stepper stepper_;
  std::vector<Eigen::Vector3d> wanted_;
  std::vector<double> damping_;
  std::vector<double> pull_;
  std::vector<double> posture_pull_;
  std::vector<double> step_;
  Values trial_;
};

// Whether a column moves a held block whose joints the stage freezes.
bool is_frozen(const Objective& objective, const Stage& stage, int column);

void throw_if_cancelled(const Cancelled& cancelled);

// Runs `work` on no more than `share` of the budget.
template <class Work>
auto within_share(int share, int& budget, Work work) {
  int left = std::min(share, budget);
  budget -= left;
  const auto result = work(left);
  budget += left;
  return result;
}

}  // namespace rigcast::ik
