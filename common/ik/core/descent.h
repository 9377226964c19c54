#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "ik/objective.h"
#include "ik/solve.h"
#include "ik/stepper.h"

namespace rigcast::ik {

// What a descent minimises. The blocks before its level are held.
struct Stage {
  // Held goals whose joints are to stay still. A goal that is stretched to its utmost is worsened
  // by motions that, to first order, do not move it; this is the way to be sure of it.
  enum class Spare { kNone, kUnmet, kAll };

  Level level;
  bool serves_posture = false;  // In place of the level, which is then empty.
  Spare spare = Spare::kNone;
  bool ignores_holds = false;
};

enum class Stop { kMet, kStalled, kOutOfIterations };

// Gauss-Newton steps on an objective. Each call leaves it evaluated at `values`, and takes its
// iterations out of `budget`.
class Descent {
 public:
  // `trace` may be null.
  void begin(Objective& objective, Method method, std::vector<double>* trace,
             const Cancelled& cancelled);

  // Takes only steps that lower the cost and keep the holds, so it always comes to rest.
  Stop settle(const Stage& stage, Values& values, int& budget);

  // Takes every step, on the holds and the level together, and gives up as soon as progress slows.
  // Quicker to an answer, but worth nothing unless it gets there.
  Stop dash(const Stage& stage, Values& values, int& budget);

  // Evaluates `values`, and corrects them if they break a hold. False if that fails.
  bool restore_holds(const Stage& stage, Values& values);

  // The way down for each column, within the holds but regardless of its own bounds.
  std::span<const double> slopes(const Stage& stage, const Values& values);

  [[nodiscard]] double cost(const Stage& stage, const Values& values) const;
  void stop_tracing() { trace_ = nullptr; }

 private:
  void linearise(const Stage& stage, const Values& values);
  void careful_step(const Stage& stage, const Values& values, double caution);
  void bold_step(int end_block);
  void finishing_step(int end_block, const Values& values);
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
  int work_since_asked_ = 0;

  Stepper stepper_;
  std::vector<Eigen::Vector3d> wanted_;
  std::vector<double> damping_;
  std::vector<double> pull_;
  std::vector<double> posture_pull_;
  std::vector<double> step_;
  Values trial_;
};

// Whether a column moves a held block that the stage spares.
bool is_spared(const Objective& objective, const Stage& stage, int column);

void throw_if_cancelled(const Cancelled& cancelled);

}  // namespace rigcast::ik
