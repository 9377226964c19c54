// For a level with residuals r_b of weights w_b, and joints that are g_i from home, the merit is
//   (sqrt(sum w_b |r_b|^2) + kOwnShare sum w_b |r_b|) / leverage + kPrice sum sqrt(g_i^2 +
//   kSoft^2).
// Each step minimises the quadratic that touches it from above, with Levenberg-Marquardt damping.

#include "common/ik/core/tracker.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/ik/core/reach.h"
#include "common/ik/core/search/restarts.h"

namespace rigcast::ik {
namespace {

// What a joint must gain for a radian, as a share of what the level's best joint would.
constexpr double kPrice = 0.005;
// The price fades this near home, so that the merit is smooth.
constexpr double kSoftRad = 0.1;
// This term lets a goal be met exactly although another of its level is far off.
constexpr double kOwnShare = 0.1;

// A limb's error curves by about this much for each radian squared, which the Jacobian leaves out.
constexpr double kFirstTrackingDamping = 0.7;
constexpr double kLeastTrackingDamping = 0.01;
constexpr double kTrackingHoldDamping = 1e-10;
constexpr double kTrackingTurnRad = 0.5;
// A step shorter than this ends a descent.
constexpr double kAtRestRad = 2e-5;

constexpr int kSmallStepIterations = 6;
// Of the allowance, for each of those. A level that cannot be met has no cause to hurry.
constexpr double kStrideShare = 0.1;
constexpr int kLargeStepIterations = 100;
constexpr int kSmallReachIterations = 10;
constexpr int kSmallHomewardIterations = 4;
// A small step goes at most this share of the way home, and uses at most this of the allowance.
constexpr double kMostHomewardShare = 0.15;
constexpr double kHomewardShareOfAllowance = 0.2;
constexpr int kHomewardTrials = 3;
constexpr double kNearEnoughShare = 0.8;
constexpr int kChordCorrections = 2;
// A joint that moved further than this in the last step is under way.
constexpr double kUnderWayRad = 1e-3;
// In limb lengths or radians.
constexpr double kNearlyMet = 0.01;
constexpr int kPolishIterations = 3;

double turn_from(const Variable& variable, const Values& values, const Values& other) {
  return Variables::distance_between(variable, values, other) / variable.per_rad;
}

}  // namespace

void Tracker::begin(Objective& objective, Descent& descent, std::span<const double> home,
                    std::span<const double> last_seed, double allowance_rad) {
  objective_ = &objective;
  descent_ = &descent;
  sampler_ = {};
  Variables& variables = objective.variables();
  variables.allow_motion(allowance_rad);
  variables.load(home, home_);
  variables.load(last_seed, last_seed_);
  allowance_rad_ = 0;
  for (const Variable& variable : variables.all()) {
    // A joint that spins freely is at home after each whole turn.
    if (variable.periodic && variable.limits.upper - variable.limits.lower == kUnbounded) {
      const double seed = variables.seed()[variable.value];
      home_[variable.value] =
          seed + std::remainder(home_[variable.value] - seed, 2 * std::numbers::pi);
    }
    // A floating base seldom has a speed limit, but goes no further than its legs let it.
    if (variable.carries_body && variables.all().size() > 4) continue;
    allowance_rad_ =
        std::max(allowance_rad_, std::min(variable.max_move / variable.per_rad, allowance_rad));
  }
  small_step_ = allowance_rad_ <= kTightCapRad;
  stride_rad_ = std::min(kTrackingTurnRad, small_step_ ? kStrideShare * allowance_rad : kUnbounded);
  wanted_.resize(objective.blocks().size());
  damping_.resize(wanted_.size());
  pull_.resize(variables.columns());
  step_.resize(pull_.size());
  correction_.resize(pull_.size());
}

Stop Tracker::serve(const Stage& stage, Values& values, int& budget) {
  const Level& level = stage.level;
  objective_->evaluate(values, level.end_block);
  if (is_met(level)) return Stop::kMet;
  measure_leverage(stage, values);
  const bool may_reach = std::ranges::none_of(objective_->blocks(level), [&](const Block& block) {
    return !block.met() && is_out_of_reach(*objective_, block);
  });
  if (may_reach && !is_beyond_caps(level) && reach(stage, values, budget)) return Stop::kMet;

  const double first_cost = objective_->cost(level);
  const Stop stop =
      minimise(stage, small_step_ ? kSmallStepIterations : kLargeStepIterations, values, budget);
  if (stop == Stop::kMet) return stop;
  polish(stage, values, budget);
  if (!may_reach) return stop;
  const double share_left = objective_->cost(level) / first_cost;
  if (stop == Stop::kStalled && share_left > 0.999) leave_saddle(stage, values, budget);
  if (objective_->cost(level) < 0.1 * first_cost && reach(stage, values, budget)) return Stop::kMet;
  // The joints of an unmet goal may still have freedom that leaves it as it is.
  if (stage.freeze != Stage::Freeze::kNone && !is_at_a_cap(values) &&
      reach({level}, values, budget)) {
    return Stop::kMet;
  }
  return is_met(level) ? Stop::kMet : stop;
}

// Whether the bounds of a small step leave some block no hope of being met. Each column can take
// only so much off its error, and the curve of the motion adds at most half the square of their
// travel. The objective must be linearised.
bool Tracker::is_beyond_caps(const Level& level) const {
  for (int index = level.first_block; small_step_ && index < level.end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    if (block.met()) continue;
    const double error = block.residual.norm();
    double gain = block.scale * block.tolerance;
    double travel = 0;
    for (const Variable& variable : objective_->variables().all()) {
      for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
        const JacobianMatrix::Run run = objective_->jacobian().run(column, level.end_block);
        if (index < run.first || index >= run.end) continue;
        const Eigen::Vector3d& rate = objective_->jacobian().column(column)[index];
        const double down = -objective_->lower()[column];
        const double up = objective_->upper()[column];
        const double slope = rate.dot(block.residual) / error;
        gain += slope > 0 ? slope * down : -slope * up;
        travel += std::max(down, up) * std::max(rate.norm(), variable.unit / variable.per_rad);
      }
    }
    if (error > gain + travel * travel / 2) return true;
  }
  return false;
}

// Plain descent, which is kept only if it reaches and, below the top level, is worth its motion.
bool Tracker::reach(Stage stage, Values& values, int& budget) {
  const bool top = is_top(stage.level);
  if (!top) stage.least_damping = kPrice * kPrice * leverage_ * leverage_;
  const double before = merit(stage, values);
  const bool quick =
      small_step_ && objective_->problem().options.method == Method::kDampedLeastSquares;
  reached_ = values;
  int share = quick ? std::min(kSmallReachIterations, budget) : budget / 2;
  budget -= share;
  const Stop stop = quick ? descent_->descend_nonmonotone(stage, reached_, share)
                          : descent_->descend_monotone(stage, reached_, share);
  budget += share;
  const bool kept = stop == Stop::kMet && (top || merit(stage, reached_) < before);
  if (kept) values.swap(reached_);
  objective_->evaluate(values, stage.level.end_block);
  return kept;
}

Stop Tracker::minimise(const Stage& stage, int iterations, Values& values, int& budget) {
  double current = merit(stage, values);
  double damping = kFirstTrackingDamping;
  for (int count = 0; count < iterations && budget > 0; ++count) {
    --budget;
    pose_priced_step(stage, values, damping);
    solve_posed_step(stage);
    const double turn_rad = objective_->variables().largest_motion(step_, 2);
    for (double& entry : step_) entry *= std::min(1.0, stride_rad_ / turn_rad);
    const double next = take_step(stage, values) ? merit(stage, trial_) : current;
    if (next < current) {
      values.swap(trial_);
      current = next;
      if (!small_step_) damping = std::max(damping / 2, kLeastTrackingDamping);
    } else {
      objective_->evaluate(values, stage.level.end_block);
      damping *= 4;
    }
    if (is_met(stage.level)) return Stop::kMet;
    if (turn_rad < kAtRestRad) return Stop::kStalled;
  }
  return Stop::kOutOfIterations;
}

// Finishes the goals that are nearly met while others of their level are far off. Those others
// have decided how long each step could be.
void Tracker::polish(const Stage& stage, Values& values, int& budget) {
  const auto is_far = [](const Block& block) { return block.residual.norm() > kNearlyMet; };
  const auto is_near = [&](const Block& block) { return !block.met() && !is_far(block); };
  for (int count = 0; count < kPolishIterations && budget > 0; ++count) {
    const auto blocks = objective_->blocks(stage.level);
    if (std::ranges::none_of(blocks, is_far) || std::ranges::none_of(blocks, is_near)) return;
    --budget;
    const double before = merit(stage, values);
    descent_->linearise(stage, values);
    std::ranges::fill(pull_, 0.0);
    for (int index = stage.level.first_block; index < stage.level.end_block; ++index) {
      const Block& block = objective_->blocks()[index];
      wanted_[index] = (is_far(block) ? 0.0 : -1.0) * block.residual;
      damping_[index] = kPrice * kPrice * leverage_ * leverage_;
    }
    solve_posed_step(stage);
    if (!take_step(stage, values) || merit(stage, trial_) >= before) {
      objective_->evaluate(values, stage.level.end_block);
      return;
    }
    values.swap(trial_);
  }
}

// A straight limb has no slope toward a target on its own line, but a slightly bent one has.
void Tracker::leave_saddle(const Stage& stage, Values& values, int& budget) {
  const double before = merit(stage, values);
  nudged_ = values;
  nudge(*objective_, stage, sampler_, nudged_);
  if (descent_->restore_holds(stage, nudged_)) {
    if (!reach(stage, nudged_, budget)) {
      minimise(stage, small_step_ ? kSmallStepIterations : kLargeStepIterations, nudged_, budget);
    }
    if (is_met(stage.level) || merit(stage, nudged_) < before - kPrice * kAtRestRad)
      values.swap(nudged_);
  }
  objective_->evaluate(values, stage.level.end_block);
}

// Near a straight limb the held goals curve so sharply that plain steps toward home overshoot, one
// way and then the other, which shows as chatter. So a small step also counts its distance from
// where it set out, which makes it an implicit step, and conjugate gradients solve that.
void Tracker::return_home(const Stage& stage, Values& values, int& budget) {
  const Variables& variables = objective_->variables();
  const int iterations = small_step_ ? kSmallHomewardIterations : kLargeStepIterations;
  direction_.setZero(variables.columns());
  last_descent_.setZero(variables.columns());
  objective_->evaluate(values, stage.level.end_block);
  departure_ = values;
  homeward_share_ = 1;
  for (int count = 0; count < iterations && budget > 0; ++count) {
    --budget;
    pose_homeward_step(stage, values);
    solve_posed_step(stage);
    const double turn_rad = variables.largest_motion(step_, 1);
    if (turn_rad < kAtRestRad) return;
    if (count == 0 && small_step_) {
      homeward_share_ =
          std::min(kMostHomewardShare, kHomewardShareOfAllowance * allowance_rad_ / turn_rad);
      for (double& entry : pull_) entry *= homeward_share_;
      solve_posed_step(stage);
    }
    const auto descent = Eigen::VectorXd::Map(step_.data(), variables.columns());
    const double kept =
        count == 0 ? 0 : descent.dot(descent - last_descent_) / last_descent_.squaredNorm();
    direction_ = descent + std::max(kept, 0.0) * direction_;
    last_descent_ = descent;
    if (!search_homeward(stage, values)) return;
  }
}

// Moves along `direction_` to the bottom of the parabola through one trial. False if it cannot.
bool Tracker::search_homeward(const Stage& stage, Values& values) {
  const Variables& variables = objective_->variables();
  const double current = homeward_cost(values);
  const double slope = 2 * direction_.dot(Eigen::VectorXd::Map(pull_.data(), direction_.size()));
  const double turn_rad = variables.largest_motion({direction_.data(), step_.size()}, 1);
  double length = std::min(1.0, kTrackingTurnRad / turn_rad);
  for (int count = 0; count < kHomewardTrials && slope > 0; ++count) {
    // Restoring the holds moves the centre from which steps are taken.
    if (count > 0)
      objective_->variables().centre_on(values, objective_->lower(), objective_->upper());
    Eigen::VectorXd::Map(step_.data(), direction_.size()) = length * direction_;
    const double gain =
        take_step(stage, values) ? current - homeward_cost(trial_) : -3 * slope * length;
    const double best_share = slope * length / (2 * std::max(slope * length - gain, 1e-300));
    if (best_share > kNearEnoughShare) {
      values.swap(trial_);
      return true;
    }
    length *= std::max(best_share, 0.02);
  }
  objective_->evaluate(values, stage.level.end_block);
  return false;
}

bool Tracker::is_at_a_cap(const Values& values) const {
  const Variables& variables = objective_->variables();
  return std::ranges::any_of(variables.all(), [&](const Variable& variable) {
    return variable.max_move > 0 &&
           Variables::distance_between(variable, values, variables.seed()) >
               0.99 * variable.max_move;
  });
}

// Bounds the posed step. Motion that reaches no goal can wait for a joint to come to rest first.
void Tracker::forbid_turning_back(const Values& values) {
  if (!small_step_) return;
  const Variables& variables = objective_->variables();
  for (const Variable& variable : variables.all()) {
    if (variable.kind == Variable::Kind::kRotation) continue;
    const double seed = variables.seed()[variable.value];
    const double last_move_rad = (seed - last_seed_[variable.value]) / variable.per_rad;
    const double to_seed = (seed - values[variable.value]) / variable.unit;
    double& lower = objective_->lower()[variable.column];
    double& upper = objective_->upper()[variable.column];
    if (last_move_rad > kUnderWayRad) lower = std::max(lower, std::min(to_seed, 0.0));
    if (last_move_rad < -kUnderWayRad) upper = std::min(upper, std::max(to_seed, 0.0));
  }
}

void Tracker::measure_leverage(const Stage& stage, const Values& values) {
  descent_->linearise(stage, values);
  double most = 0;
  for (const Variable& variable : objective_->variables().all()) {
    const double per_step = variable.per_rad / variable.unit;
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      for (int index = stage.level.first_block; index < stage.level.end_block; ++index) {
        most = std::max(
            most, per_step * per_step * objective_->jacobian().column(column)[index].squaredNorm());
      }
    }
  }
  leverage_ = most > 1e-18 ? std::sqrt(most) : 1;
}

void Tracker::pose_priced_step(const Stage& stage, const Values& values, double damping) {
  descent_->linearise(stage, values);
  forbid_turning_back(values);
  const double curvature = damping + kPrice / kSoftRad;
  objective_->variables().step_toward(values, home_, pull_);
  for (const Variable& variable : objective_->variables().all()) {
    const double rad_per_step = variable.unit / variable.per_rad;
    const double slope = kPrice / std::hypot(turn_from(variable, values, home_), kSoftRad);
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      pull_[column] *= slope * rad_per_step * rad_per_step / curvature;
    }
  }
  const double error = std::sqrt(objective_->cost(stage.level));
  for (int index = stage.level.first_block; index < stage.level.end_block; ++index) {
    const Block& block = objective_->blocks()[index];
    const double weight = block.weight * (1 / error + kOwnShare / (block.residual.norm() + 1e-9));
    wanted_[index] = -block.residual;
    damping_[index] = curvature * leverage_ / weight;
  }
}

void Tracker::pose_homeward_step(const Stage& stage, const Values& values) {
  descent_->linearise(stage, values);
  forbid_turning_back(values);
  objective_->variables().step_toward(values, home_, pull_);
  objective_->variables().step_toward(values, departure_, correction_);
  for (const Variable& variable : objective_->variables().all()) {
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      pull_[column] = std::lerp(correction_[column], pull_[column], homeward_share_);
      if (variable.preferred) objective_->lower()[column] = objective_->upper()[column] = 0;
    }
  }
}

void Tracker::solve_posed_step(const Stage& stage) {
  const Level& level = stage.level;
  std::fill_n(wanted_.begin(), level.first_block, Eigen::Vector3d::Zero());
  std::fill_n(damping_.begin(), level.first_block, kTrackingHoldDamping);
  stepper_.solve({objective_->jacobian(), std::span(wanted_).first(level.end_block), damping_,
                  pull_, objective_->lower(), objective_->upper(), kUntilOptimal},
                 step_);
}

// Takes `step_` into `trial_`, and leaves the objective evaluated there. False if the holds cannot
// be kept.
bool Tracker::take_step(const Stage& stage, const Values& values) {
  const Level& level = stage.level;
  Variables& variables = objective_->variables();
  const std::span<Eigen::Vector3d> wanted = std::span(wanted_).first(level.end_block);
  // What the curve of the motion adds to the holds is mostly undone on the step's own factors.
  std::ranges::fill(wanted, Eigen::Vector3d::Zero());
  for (int count = 0;; ++count) {
    variables.advance(values, step_, trial_);
    objective_->evaluate(trial_, level.end_block);
    if (objective_->satisfied(level.first_block)) return true;
    if (count == kChordCorrections) return descent_->restore_holds(stage, trial_);
    for (int index = 0; index < level.first_block; ++index) {
      const Block& block = objective_->blocks()[index];
      wanted[index] = block.held_at - block.residual;
    }
    stepper_.solve_again(objective_->jacobian(), wanted, correction_);
    if (variables.largest_motion(correction_, 1) > variables.largest_motion(step_, 1)) {
      return descent_->restore_holds(stage, trial_);
    }
    for (std::size_t column = 0; column < step_.size(); ++column)
      step_[column] += correction_[column];
  }
}

// The objective must be evaluated at `values`.
double Tracker::merit(const Stage& stage, const Values& values) const {
  double error = std::sqrt(objective_->cost(stage.level));
  for (const Block& block : objective_->blocks(stage.level)) {
    error += kOwnShare * block.weight * block.residual.norm();
  }
  double motion_rad = 0;
  for (const Variable& variable : objective_->variables().all()) {
    const double turn_rad = turn_from(variable, values, home_);
    motion_rad += std::sqrt(turn_rad * turn_rad + kSoftRad * kSoftRad);
  }
  return error / leverage_ + kPrice * motion_rad;
}

double Tracker::homeward_cost(const Values& values) const {
  const Variables& variables = objective_->variables();
  return std::lerp(variables.squared_distance(values, departure_),
                   variables.squared_distance(values, home_), homeward_share_);
}

bool Tracker::is_met(const Level& level) const {
  return std::ranges::all_of(objective_->blocks(level), &Block::met);
}

// Whether no goal comes before the level. Constraints are no goals.
bool Tracker::is_top(const Level& level) const {
  return level.first_block <= objective_->constraint_blocks();
}

}  // namespace rigcast::ik
