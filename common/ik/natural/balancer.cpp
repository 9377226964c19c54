// For a level with residuals r_b of weights w_b, the price is
//   level_price (sqrt(sum w_b |r_b|^2) + kOwnShare sum w_b |r_b|).
// Each step minimises the quadratic that touches it from above, with Levenberg-Marquardt damping.

#include "common/ik/natural/balancer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rigcast::ik {
namespace {

// For a limb's length of error on the last level. A spine at the end of its range resists a tenth.
constexpr double kLastLevelPrice = 300;
// Each level costs this many times the next one's, up to a few.
constexpr double kLevelPriceRatio = 20;
constexpr std::size_t kMostPriceSteps = 3;
// This term lets a goal be met exactly although another of its level is far off.
constexpr double kOwnPriceShare = 0.2;
constexpr double kSmoothedError = 1e-8;

constexpr double kFirstRidge = 1;
constexpr double kLeastRidge = 0.05;
constexpr double kMostRidge = 1e8;
constexpr double kLongestBalancingTurnRad = 0.6;
// A step that promises less than this is not taken, so that a pose comes to rest.
constexpr double kNoGain = 2e-5;
constexpr int kMaxChordCorrections = 6;
constexpr int kMaxClearancePasses = 5;

constexpr double kSlightBendRad = 0.2;
constexpr int kGoalsThatPlaceABody = 3;
constexpr int kPlacingIterations = 15;

}  // namespace

void Balancer::begin(Objective& objective, std::span<const double> home, bool relaxes,
                     std::vector<double>* trace, const Cancelled& cancelled) {
  objective_ = &objective;
  trace_ = trace;
  cancelled_ = &cancelled;
  firmness_ = 1;
  moves_root_only_ = false;
  term_.build(objective, home, relaxes);
}

void Balancer::minimise(int end_block, Values& values, int& budget) {
  end_block_ = end_block;
  descend(values, budget);
  if (objective_->satisfied(end_block)) return;
  other_ = values;
  if (bend_straight_limbs(other_)) keep_if_better(values, budget);
  objective_->evaluate(values, end_block);
}

// A limb that must go far from its likely pose may catch on a limit, and get there from neutral.
void Balancer::search(Values& values, int& budget) {
  end_block_ = static_cast<int>(objective_->blocks().size());
  objective_->evaluate(values, end_block_);
  const bool is_adrift =
      std::ssize(objective_->problem().goals) >= kGoalsThatPlaceABody &&
      std::ranges::none_of(objective_->blocks().subspan(objective_->constraint_blocks()),
                           &Block::met);
  take_angles(1, values);
  if (is_adrift) place_body(values, budget);
  minimise(end_block_, values, budget);
  if (objective_->satisfied(end_block_)) return;
  other_ = values;
  take_angles(0, other_);
  bend_straight_limbs(other_);
  keep_if_better(values, budget);
  objective_->evaluate(values, end_block_);
}

// Goals all over a body that stands elsewhere say where it belongs, better than its seed does.
void Balancer::place_body(Values& values, int& budget) {
  if (std::ranges::none_of(objective_->variables().all(), &Variable::carries_body)) return;
  int share = std::min(kPlacingIterations, budget / 4);
  budget -= share;
  moves_root_only_ = true;
  descend(values, share);
  moves_root_only_ = false;
  budget += share;
  term_.move_root_anchors(values);
}

void Balancer::take_angles(double share_of_likely, Values& values) {
  const Variables& variables = objective_->variables();
  for (const Variable& variable : variables.all()) {
    if (variable.anatomy == nullptr) continue;
    variables.set_angles(variable, share_of_likely * variable.anatomy->likely_rad, values);
  }
}

// A straight limb has no slope toward a target on its own line, but a slightly bent one has.
bool Balancer::bend_straight_limbs(Values& values) {
  const Variables& variables = objective_->variables();
  bool any = false;
  for (const Variable& variable : variables.all()) {
    const JointRange* range = variable.anatomy;
    if (range == nullptr || range->bending_sign == 0 ||
        is_frozen(*objective_, {{end_block_, end_block_}, false, Stage::Freeze::kUnmet},
                  variable.column)) {
      continue;
    }
    Eigen::Vector3d angles_rad = Variables::angles_of(variable, values);
    double& bend_rad = angles_rad[JointRange::kTwist];
    if (range->bending_sign * (bend_rad - range->straight_rad) > kSlightBendRad / 4) continue;
    bend_rad = range->straight_rad + range->bending_sign * kSlightBendRad;
    variables.set_angles(variable, angles_rad, values);
    any = true;
  }
  return any;
}

// Descends from `other_`.
void Balancer::keep_if_better(Values& values, int& budget) {
  constexpr double kClearGain = 1e-2;
  descend(other_, budget);
  if (merit(other_) < merit(values) - kClearGain) values.swap(other_);
}

void Balancer::descend(Values& values, int& budget) {
  double current = merit(values);
  if (objective_->variables().columns() == 0) return;
  stepper_.clear_active_set();
  forces_.resize(0);
  double ridge = kFirstRidge;
  double growth = 4;
  for (int share = budget - budget / 3; share > 0 && ridge < kMostRidge; --share) {
    --budget;
    pose_step(values);
    if (!solve_step(ridge)) return;
    predicted_ = residuals_ + jacobian_.transpose() * step_;
    const Eigen::VectorXd bend =
        problem_.hessian.selfadjointView<Eigen::Lower>() * step_ - ridge * step_;
    const double promised =
        price_of(residuals_) - price_of(predicted_) - step_.dot(problem_.gradient + bend / 2);
    if (std::abs(promised) < kNoGain) return;
    const double gain = current - take_step(values);
    if (gain > 0) {
      values.swap(trial_);
      const double surplus = 2 * gain / std::max(promised, gain) - 1;
      ridge = std::max(ridge * std::max(0.2, 1 - surplus * surplus * surplus), kLeastRidge);
      growth = 4;
    } else {
      ridge *= growth;
      growth *= 2;
    }
    current = merit(values);
    if (trace_ != nullptr) trace_->push_back(std::sqrt(objective_->cost({0, end_block_})));
  }
}

// The objective and the term must both have been evaluated at `values`.
void Balancer::pose_step(const Values& values) {
  throw_if_cancelled(*cancelled_);
  objective_->linearise(values);
  term_.linearise(values, problem_.gradient, prior_hessian_);
  const Variables& variables = objective_->variables();
  problem_.lower = Eigen::VectorXd::Map(objective_->lower().data(), variables.columns());
  problem_.upper = Eigen::VectorXd::Map(objective_->upper().data(), variables.columns());
  jacobian_.resize(variables.columns(), 3 * end_block_);
  const Stage stage{{end_block_, end_block_}, false, Stage::Freeze::kUnmet};
  for (const Variable& variable : variables.all()) {
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      if ((moves_root_only_ && !variable.carries_body) || is_frozen(*objective_, stage, column)) {
        problem_.lower[column] = problem_.upper[column] = 0;
      }
      jacobian_.row(column) =
          Eigen::RowVectorXd::Map(objective_->jacobian().column(column)->data(), jacobian_.cols());
    }
  }
  pose_rows();
}

void Balancer::pose_rows() {
  read_residuals(residuals_);
  const std::span<const Level> levels = objective_->levels();
  problem_.damping.resize(residuals_.size());
  for (std::size_t index = 0; index < levels.size() && levels[index].end_block <= end_block_;
       ++index) {
    const double error = level_error(levels[index], residuals_) + kSmoothedError;
    for (int at = levels[index].first_block; at < levels[index].end_block; ++at) {
      const Block& block = objective_->blocks()[at];
      const double per_error =
          1 / error + kOwnPriceShare / (block.residual.norm() + kSmoothedError);
      problem_.damping.segment<3>(3 * at).setConstant(
          1 / (level_price(index) * block.weight * per_error));
    }
  }
  const std::span<const double> room = objective_->room();
  is_active_.resize(room.size());
  for (int row = 0; row < std::ssize(room); ++row) {
    // Rows that only fill up a block have endless room, and no slope.
    residuals_[row] += std::min(room[row], 1.0);
    is_active_[row] = residuals_[row] < kSmoothedError || (forces_.size() > 0 && forces_[row] < 0);
  }
}

// The curve of the limbs matters where they strain. It is left out where it would make a saddle.
bool Balancer::solve_step(double ridge) {
  bool curves = forces_.size() > 0;
  for (int pass = 0; pass < kMaxClearancePasses; ++pass) {
    problem_.rows = jacobian_;
    problem_.wanted = -residuals_;
    for (int row = 0; row < std::ssize(is_active_); ++row) {
      if (is_active_[row]) continue;
      problem_.rows.col(row).setZero();
      problem_.wanted[row] = 0;
    }
    const auto solve = [&] {
      problem_.hessian = prior_hessian_;
      problem_.hessian.diagonal().array() += ridge;
      if (curves) objective_->add_curvature(forces_, problem_.hessian);
      return stepper_.solve(problem_, step_);
    };
    if (!solve() && !(std::exchange(curves, false) && solve())) return false;
    if (!revise_clearances()) break;
  }
  forces_ = -stepper_.duals();
  const double error = std::sqrt(objective_->cost({0, end_block_}));
  const double stride = objective_->variables().largest_motion(
      {step_.data(), step_.data() + step_.size()}, 2 + 4 * error);
  if (stride > kLongestBalancingTurnRad) step_ *= kLongestBalancingTurnRad / stride;
  return true;
}

// A clearance may push and never pull. True if that changes which are active.
bool Balancer::revise_clearances() {
  bool revised = false;
  for (int row = 0; row < std::ssize(is_active_); ++row) {
    const bool is_needed = is_active_[row]
                               ? stepper_.duals()[row] >= 0
                               : residuals_[row] + jacobian_.col(row).dot(step_) < -kSmoothedError;
    revised = revised || is_needed != is_active_[row];
    is_active_[row] = is_needed;
  }
  return revised;
}

// Takes `step_` into `trial_`, and gives its merit. What the curve of the motion adds to the errors
// is corrected on the step's own factors, for as long as that helps.
double Balancer::take_step(const Values& values) {
  const auto merit_after = [&](const Eigen::VectorXd& step) {
    objective_->variables().advance(values, {step.data(), step.data() + step.size()}, trial_);
    return merit(trial_);
  };
  double best = merit_after(step_);
  for (int count = 0; count < kMaxChordCorrections && end_block_ > 0; ++count) {
    found_ = predicted_ - found_;
    for (int row = 0; row < std::ssize(is_active_); ++row) {
      found_[row] = is_active_[row] ? found_[row] - std::min(objective_->room()[row], 1.0) : 0;
    }
    corrected_ = step_;
    stepper_.correct(found_, corrected_);
    corrected_ = corrected_.cwiseMax(problem_.lower).cwiseMin(problem_.upper);
    const double next = merit_after(corrected_);
    if (!(next < best)) return merit_after(step_);
    step_ = corrected_;
    if (std::exchange(best, next) - next < kNoGain) break;
  }
  return best;
}

// It leaves the residuals in `found_`.
double Balancer::merit(const Values& values) {
  objective_->evaluate(values, end_block_);
  read_residuals(found_);
  return term_.evaluate(values) + price_of(found_);
}

void Balancer::read_residuals(Eigen::VectorXd& residuals) const {
  residuals.resize(3 * end_block_);
  for (int index = 0; index < end_block_; ++index) {
    residuals.segment<3>(3 * index) = objective_->blocks()[index].residual;
  }
}

double Balancer::price_of(const Eigen::VectorXd& residuals) const {
  Eigen::VectorXd errors = residuals;
  auto clearances = errors.head(3 * std::min(objective_->clearance_blocks(), end_block_));
  clearances = clearances.cwiseMin(0);
  const std::span<const Level> levels = objective_->levels();
  double price = 0;
  for (std::size_t index = 0; index < levels.size() && levels[index].end_block <= end_block_;
       ++index) {
    double error = level_error(levels[index], errors);
    for (int at = levels[index].first_block; at < levels[index].end_block; ++at) {
      error += kOwnPriceShare * objective_->blocks()[at].weight * errors.segment<3>(3 * at).norm();
    }
    price += level_price(index) * error;
  }
  return price;
}

double Balancer::level_price(std::size_t level) const {
  const auto is_served = [&](const Level& one) { return one.end_block <= end_block_; };
  const std::size_t later =
      std::ranges::count_if(objective_->levels().subspan(level + 1), is_served);
  return firmness_ * kLastLevelPrice * std::pow(kLevelPriceRatio, std::min(later, kMostPriceSteps));
}

double Balancer::level_error(const Level& level, const Eigen::VectorXd& residuals) const {
  double sum = 0;
  for (int at = level.first_block; at < level.end_block; ++at) {
    sum += objective_->blocks()[at].weight * residuals.segment<3>(3 * at).squaredNorm();
  }
  return std::sqrt(sum);
}

}  // namespace rigcast::ik
