#include "common/ik/core/descent.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/error.h"

namespace rigcast::ik {
namespace {

// Damping is this times the squared error: strong far away, and gone at the goal, where it would
// only slow convergence. Past an error of one limb's length it grows no more.
constexpr double kDampingPerCost = 0.03;
constexpr double kLargestDampedCost = 1;
constexpr double kHoldDamping = 1e-10;
constexpr double kPseudoInverseDamping = 1e-10;
constexpr double kIgnoredDamping = 1e30;

// A monotone descent follows the slope; longer strides could carry it over a ridge.
constexpr double kMonotoneTurnRad = 0.5;
constexpr double kNonmonotoneTurnRad = 1.5;
constexpr int kMonotonePasses = 8;
constexpr int kNonmonotonePasses = 2;

// The damping factor multiplies the damping, or shortens the step of a method that has none.
constexpr double kLeastDampingFactor = 1e-3;
constexpr double kMostDampingFactor = 1e14;

// A step that lowers the error by less than this many tolerances is no progress.
constexpr double kLeastProgress = 1e-3;
constexpr int kIdleStepsToStall = 3;
constexpr double kPostureTolerance = 1e-6;

// A non-monotone descent must shrink its lowest cost by this factor, within this many steps.
constexpr double kNonmonotoneProgress = 0.8;
constexpr int kNonmonotonePatience = 2;
constexpr int kMaxCorrections = 8;

// Columns times iterations between two checks for cancellation: well under a millisecond.
constexpr int kWorkPerPoll = 1024;
constexpr std::size_t kMaxTraceLength = 200'000;

// The change in a block for a step.
Eigen::Vector3d change_of(const JacobianMatrix& jacobian, int block, std::span<const double> step) {
  Eigen::Vector3d change = Eigen::Vector3d::Zero();
  for (int column = 0; column < jacobian.columns(); ++column) {
    change += step[column] * jacobian.column(column)[block];
  }
  return change;
}

}  // namespace

void throw_if_cancelled(const Cancelled& cancelled) {
  if (cancelled && cancelled()) fail(ErrorCode::kCancelled, "the solve was cancelled");
}

bool is_frozen(const Objective& objective, const Stage& stage, int column) {
  if (stage.freeze == Stage::Freeze::kNone) return false;
  for (int index = 0; index < stage.level.first_block; ++index) {
    const Block& block = objective.blocks()[index];
    const bool frozen = stage.freeze == Stage::Freeze::kAll || block.held_unmet();
    if (frozen && objective.jacobian().moves(index, column)) return true;
  }
  return false;
}

void Descent::begin(Objective& objective, Method method, std::vector<double>* trace,
                    const Cancelled& cancelled) {
  objective_ = &objective;
  method_ = method;
  trace_ = trace;
  cancelled_ = &cancelled;
  exact_steps_ = false;
  wanted_.resize(objective.blocks().size());
  damping_.resize(objective.blocks().size());
  pull_.resize(objective.variables().columns());
  posture_pull_.resize(pull_.size());
  step_.resize(pull_.size());
}

// Levenberg-Marquardt, whose damping follows how well the linear model predicted the last step.
Stop Descent::descend_monotone(const Stage& stage, Values& values, int& budget) {
  objective_->evaluate(values, stage.level.end_block);
  double current = cost(stage, values);
  record(current);
  const bool damped = method_ == Method::kDampedLeastSquares && !stage.serves_posture;
  double damping_factor = 1;
  double growth = 4;
  for (int idle_steps = 0; !met(stage, current);) {
    if (idle_steps == kIdleStepsToStall || damping_factor > kMostDampingFactor)
      return Stop::kStalled;
    if (budget <= 0) return Stop::kOutOfIterations;
    --budget;
    monotone_step(stage, values, damping_factor);
    const double predicted = predicted_gain(stage);
    const double least = least_gain(stage, current);
    objective_->variables().advance(values, step_, trial_);
    const bool holds = restore_holds(stage, trial_);
    const double gain = current - cost(stage, trial_);
    const bool accepted = holds && gain > 0;
    idle_steps = predicted > least && (!accepted || gain > least) ? 0 : idle_steps + 1;
    if (accepted) {
      values.swap(trial_);
      current = cost(stage, values);
      const double surplus = 2 * gain / std::max(predicted, gain) - 1;
      damping_factor *= std::max(1.0 / 3, 1 - surplus * surplus * surplus);
      damping_factor = std::max(damping_factor, damped ? kLeastDampingFactor : 1);
      growth = 4;
    } else {
      objective_->evaluate(values, stage.level.end_block);
      damping_factor *= growth;
      growth *= 2;
    }
    record(current);
  }
  return Stop::kMet;
}

Stop Descent::descend_nonmonotone(const Stage& stage, Values& values, int& budget) {
  const int end_block = stage.level.end_block;
  objective_->evaluate(values, end_block);
  record(objective_->cost(stage.level));
  double current = cost_with_holds(end_block);
  double lowest = current;
  bool finishing = false;
  for (int slow_steps = 0; !objective_->satisfied(end_block);) {
    if (slow_steps == kNonmonotonePatience) return Stop::kStalled;
    if (budget <= 0) return Stop::kOutOfIterations;
    --budget;
    if (finishing) {
      chord_step(end_block, values);
    } else {
      linearise(stage, values);
      nonmonotone_step(stage, end_block);
    }
    objective_->variables().advance(values, step_, values);
    objective_->evaluate(values, end_block);
    record(objective_->cost(stage.level));
    const double previous = std::exchange(current, cost_with_holds(end_block));
    // A second step on the same Jacobian shrinks the error about as much as the first did.
    finishing = !finishing && would_meet(end_block, std::sqrt(current / previous));
    slow_steps = current < kNonmonotoneProgress * lowest ? 0 : slow_steps + 1;
    lowest = std::min(lowest, current);
  }
  return Stop::kMet;
}

bool Descent::restore_holds(const Stage& stage, Values& values) {
  const int held_blocks =
      stage.ignores_holds ? objective_->constraint_blocks() : stage.level.first_block;
  objective_->evaluate(values, stage.level.end_block);
  double previous = kUnbounded;
  for (int count = 0; !objective_->satisfied(held_blocks); ++count) {
    const double current = cost_with_holds(held_blocks);
    if (count == kMaxCorrections || !(current < kNonmonotoneProgress * previous)) return false;
    previous = current;
    linearise(stage, values);
    nonmonotone_step(stage, held_blocks);
    objective_->variables().advance(values, step_, values);
    objective_->evaluate(values, stage.level.end_block);
  }
  return true;
}

std::span<const double> Descent::slopes(const Stage& stage, const Values& values) {
  // Under heavy damping a step is the slope, divided by the damping.
  constexpr double kHeavyDamping = 100;
  linearise(stage, values);
  std::ranges::fill(pull_, 0.0);
  for (int index = 0; index < stage.level.end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    const bool held = index < stage.level.first_block;
    wanted_[index] = (held ? 0 : -kHeavyDamping) * block.residual;
    damping_[index] = held ? kHoldDamping : kHeavyDamping / block.weight;
  }
  solve_step(stage.level.end_block, 1);
  return stepper_.unconstrained_step();
}

double Descent::predicted_share(const Stage& stage, const Values& values) {
  objective_->evaluate(values, stage.level.end_block);
  const double current = cost(stage, values);
  // Damping as large as the error keeps the step to where the Jacobian holds.
  monotone_step(stage, values,
                1 / (kDampingPerCost * std::sqrt(std::min(current, kLargestDampedCost))));
  return 1 - std::sqrt(std::max(1 - predicted_gain(stage) / current, 0.0));
}

double Descent::cost(const Stage& stage, const Values& values) const {
  return stage.serves_posture ? objective_->variables().posture_cost(values)
                              : objective_->cost(stage.level);
}

void Descent::linearise(const Stage& stage, const Values& values) {
  work_since_poll_ += 1 + objective_->variables().columns();
  if (work_since_poll_ >= kWorkPerPoll) {
    work_since_poll_ = 0;
    throw_if_cancelled(*cancelled_);
  }
  objective_->linearise(values);
  if (stage.freeze == Stage::Freeze::kNone) return;
  for (int column = 0; column < std::ssize(step_); ++column) {
    if (!is_frozen(*objective_, stage, column)) continue;
    objective_->lower()[column] = 0;
    objective_->upper()[column] = 0;
  }
}

// The three methods, and the posture, differ only in how they fill in the one linear problem.
void Descent::monotone_step(const Stage& stage, const Values& values, double damping_factor) {
  const Level& level = stage.level;
  linearise(stage, values);
  std::fill_n(wanted_.begin(), level.first_block, Eigen::Vector3d::Zero());
  std::fill_n(damping_.begin(), level.first_block,
              stage.ignores_holds ? kIgnoredDamping : kHoldDamping);
  if (stage.ignores_holds)
    std::fill_n(damping_.begin(), objective_->constraint_blocks(), kHoldDamping);

  if (stage.serves_posture || method_ == Method::kJacobianTranspose) {
    if (stage.serves_posture) {
      objective_->variables().posture_pull(values, pull_);
      posture_pull_ = pull_;
    } else {
      pull_by_transpose(level);
    }
    for (double& pull : pull_) pull /= damping_factor;
    solve_step(level.first_block, kMonotonePasses);
    shorten_step(1, kMonotoneTurnRad, stage.serves_posture ? cost(stage, values) : 0);
    return;
  }

  const bool damped = method_ == Method::kDampedLeastSquares;
  const double damping = damped ? damping_factor * kDampingPerCost *
                                      std::min(objective_->cost(level), kLargestDampedCost)
                                : kPseudoInverseDamping;
  std::ranges::fill(pull_, 0.0);
  for (int index = level.first_block; index < level.end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    wanted_[index] = -block.residual;
    damping_[index] = damping / block.weight + stage.least_damping;
  }
  solve_step(level.end_block, kMonotonePasses);
  const double factor = damped ? 1 : 1 / damping_factor;
  shorten_step(factor, factor * kMonotoneTurnRad);
}

void Descent::nonmonotone_step(const Stage& stage, int end_block) {
  const double damping = kDampingPerCost * std::min(cost_with_holds(end_block), kLargestDampedCost);
  std::ranges::fill(pull_, 0.0);
  for (int index = 0; index < end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    wanted_[index] = block.held_at - block.residual;
    damping_[index] = damping + (index < stage.level.first_block ? 0 : stage.least_damping) + 1e-30;
  }
  solve_step(end_block, kNonmonotonePasses);
  shorten_step(1, kNonmonotoneTurnRad);
}

// The last step has so little left to do that it reuses the Jacobian of the one before.
void Descent::chord_step(int end_block, const Values& values) {
  objective_->variables().centre_on(values, objective_->lower(), objective_->upper());
  for (int index = 0; index < end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    wanted_[index] = block.held_at - block.residual;
  }
  stepper_.solve_again(objective_->jacobian(), std::span(wanted_).first(end_block), step_);
}

// Straight downhill, as far as the linear model keeps falling.
void Descent::pull_by_transpose(const Level& level) {
  const JacobianMatrix& jacobian = objective_->jacobian();
  double slope_squared = 0;
  for (int column = 0; column < jacobian.columns(); ++column) {
    double slope = 0;
    for (int index = level.first_block; index < level.end_block; ++index) {
      const Block& block = objective_->blocks()[index];
      slope -= block.weight * jacobian.column(column)[index].dot(block.residual);
    }
    const double room = slope < 0 ? -objective_->lower()[column] : objective_->upper()[column];
    pull_[column] = room > 1e-12 ? slope : 0;
    slope_squared += pull_[column] * slope;
  }
  double curvature = 0;
  for (int index = level.first_block; index < level.end_block; ++index) {
    curvature +=
        objective_->blocks()[index].weight * change_of(jacobian, index, pull_).squaredNorm();
  }
  const double stride = curvature > 0 ? slope_squared / curvature : 0;
  for (double& pull : pull_) pull *= stride;
}

void Descent::solve_step(int end_block, int max_passes) {
  if (exact_steps_ && max_passes > 1) max_passes = kUntilOptimal;
  stepper_.solve({objective_->jacobian(), std::span(wanted_).first(end_block), damping_, pull_,
                  objective_->lower(), objective_->upper(), max_passes},
                 step_);
}

// A slide may go a few times as far as there is error to remove. Left unbounded, one would serve an
// aim by backing off to the horizon.
void Descent::shorten_step(double factor, double max_turn_rad, double posture_cost) {
  double farthest = posture_cost;
  for (const Block& block : objective_->evaluated_blocks()) {
    farthest = std::max(farthest, block.residual.squaredNorm());
  }
  const double stride = objective_->variables().largest_motion(step_, 2 + 4 * std::sqrt(farthest));
  if (factor * stride > max_turn_rad) factor = max_turn_rad / stride;
  if (factor == 1) return;
  for (double& entry : step_) entry *= factor;
}

double Descent::predicted_gain(const Stage& stage) const {
  double gain = 0;
  if (stage.serves_posture) {
    for (const Variable& variable : objective_->variables().all()) {
      for (int i = variable.column; i < variable.column + variable.columns(); ++i) {
        if (variable.preferred) gain += step_[i] * (2 * posture_pull_[i] - step_[i]);
      }
    }
  }
  for (int index = stage.level.first_block; index < stage.level.end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    const Eigen::Vector3d change = change_of(objective_->jacobian(), index, step_);
    gain -= block.weight * change.dot(2 * block.residual + change);
  }
  return gain;
}

double Descent::least_gain(const Stage& stage, double cost) const {
  if (stage.serves_posture) return 0.1 * kPostureTolerance * std::sqrt(cost);
  double finest = kUnbounded;
  for (const Block& block : objective_->blocks(stage.level)) {
    finest = std::min(finest, std::sqrt(block.weight) * block.scale * block.tolerance);
  }
  return std::max(2 * std::sqrt(cost) * kLeastProgress * finest, stage.least_gain_share * cost);
}

// Without weights: they cannot matter where every goal is met, and a non-monotone descent
// is after nothing less.
double Descent::cost_with_holds(int end_block) const {
  double sum = 0;
  for (const Block& block : objective_->blocks().first(end_block)) {
    sum += (block.residual - block.held_at).squaredNorm();
  }
  return sum;
}

bool Descent::would_meet(int end_block, double shrink) const {
  return std::ranges::all_of(objective_->blocks().first(end_block), [&](const Block& block) {
    return shrink * block.error <= block.tolerance;
  });
}

bool Descent::met(const Stage& stage, double cost) const {
  if (stage.serves_posture) return cost <= kPostureTolerance * kPostureTolerance;
  return std::ranges::all_of(objective_->blocks(stage.level), &Block::met);
}

void Descent::record(double cost) {
  if (trace_ != nullptr && trace_->size() < kMaxTraceLength) trace_->push_back(std::sqrt(cost));
}

}  // namespace rigcast::ik
