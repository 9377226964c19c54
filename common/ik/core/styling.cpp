#include "common/ik/core/styling.h"

#include <algorithm>
#include <cmath>

namespace rigcast::ik {
namespace {

// The ridge is the damping on the Hessian's diagonal. It alone holds back what no style covers.
constexpr double kFirstStyleRidge = 10;
constexpr double kLeastStyleRidge = 1;
constexpr double kMostStyleRidge = 1e9;
// For latent points, whose natural length is the kernel's, it is this times the falloff.
constexpr double kLatentRidgeShare = 0.3;
constexpr double kLongestStyleTurnRad = 0.7;

// On the way to the goals their damping is this times their squared error, as in a Descent, but
// smaller by about the variance of a feature.
constexpr double kApproachDampingPerCost = 1e-3;
constexpr double kStyleHoldDamping = 1e-14;
constexpr int kApproachSteps = 12;
constexpr double kApproachProgress = 0.8;
// The share of the goals' squared error that an approach may leave, if it is to count as arriving.
constexpr double kArrived = 1e-2;
constexpr int kStyleCorrections = 10;

// A step that promises less, in log-likelihood, is the last of a descent. A drag can afford to stop
// early, for its next step goes on.
constexpr double kLeastSmoothedGain = 0.1;
constexpr double kLeastFinalGain = 1e-3;
constexpr double kLeastDraggedGain = 0.02;
// One that promises less than this is not taken, so that a pose comes to rest.
constexpr double kNoStyleGain = 1e-4;

// How much an example's squared distance from the seed counts against it, beside the goals'
// squared error. A local search is to carry on from the seed; others only break ties so.
constexpr double kLocalLikeness = 0.03;
constexpr double kTieLikeness = 1e-6;

}  // namespace

void Styling::begin(Objective& objective, Descent& descent, Search search,
                    std::span<const double> pose, const Cancelled& cancelled) {
  objective_ = &objective;
  descent_ = &descent;
  cancelled_ = &cancelled;
  search_ = search;
  pose_.assign(pose.begin(), pose.end());
  term_.build(objective.problem().options, objective.variables(), pose);
  stepper_.clear_active_set();
  latents_.resize(term_.latent_columns());
  continues_ = false;
  for (const StyleTerm::Part& part : term_.parts()) {
    const std::vector<double>& given = part.use->latent;
    continues_ = continues_ || !given.empty();
    latent_of(part) = part.prior().latents().col(0);
    std::ranges::copy(given, latent_of(part).begin());
  }
}

void Styling::start(Values& values, int& budget) {
  const std::span<const StyleTerm::Part> parts = term_.parts();
  const StyleTerm::Part& heaviest = *std::ranges::max_element(parts, {}, &StyleTerm::Part::share);
  const bool keeps_seed = continues_ || search_ == Search::kLocal;
  if (!keeps_seed && std::ranges::any_of(objective_->variables().all(), &Variable::carries_body)) {
    // Examples cannot be compared with the goals until the body stands in about the right place.
    take_example(heaviest, 0, values, values);
    approach(style::Model::kSmoothed, values, budget);
  }
  for (const StyleTerm::Part& part : parts) {
    if (part.use->holds_latent) {
      part.prior().place_mean(latent_of(part), pose_);
      objective_->variables().load_nearest(pose_, values);
    }
  }
  for (const StyleTerm::Part& part : parts) {
    if (part.use->latent.empty())
      start_from_example(part, !keeps_seed && &part == &heaviest, values);
  }
  if (!continues_) {
    approach(style::Model::kSmoothed, values, budget);
    return;
  }

  // An approach knows no priorities. One that fails would shake a dragged body at every step.
  base_ = values;
  const Eigen::VectorXd first_latents = latents_;
  objective_->evaluate(values, block_count());
  const double first_cost = goal_cost();
  approach(style::Model::kFinal, values, budget);
  objective_->evaluate(values, block_count());
  if (objective_->satisfied(block_count()) || goal_cost() < kArrived * first_cost) return;
  values = base_;
  latents_ = first_latents;
}

void Styling::minimise(const Stage& stage, Values& values, int& budget) {
  if (!continues_) {
    int share = budget / 3;
    budget -= share;
    descend(style::Model::kSmoothed, stage, kLeastSmoothedGain, values, share);
    budget += share;
  }
  const bool drags = continues_ && search_ == Search::kLocal;
  descend(style::Model::kFinal, stage, drags ? kLeastDraggedGain : kLeastFinalGain, values, budget);
}

void Styling::report(std::vector<std::vector<double>>& latents) const {
  latents.resize(term_.parts().size());
  for (std::size_t index = 0; index < latents.size(); ++index) {
    const StyleTerm::Part& part = term_.parts()[index];
    const double* first = latents_.data() + part.first_latent;
    latents[index].assign(first, first + part.prior().latent_dimensions());
  }
}

// From where each block is held, or from zero.
double Styling::goal_cost() const {
  double sum = 0;
  for (const Block& block : objective_->blocks()) {
    sum += block.weight * (block.residual - block.held_at).squaredNorm();
  }
  return sum;
}

Eigen::VectorBlock<Eigen::VectorXd> Styling::latent_of(const StyleTerm::Part& part) {
  return latents_.segment(part.first_latent, part.prior().latent_dimensions());
}

void Styling::take_example(const StyleTerm::Part& part, Eigen::Index example, const Values& base,
                           Values& values) {
  const style::Prior& prior = part.prior();
  objective_->variables().store(base, pose_);
  style::place_features(prior.coordinates(), prior.examples().col(example) + part.fit.shift, pose_);
  objective_->variables().load_nearest(pose_, values);
}

void Styling::start_from_example(const StyleTerm::Part& part, bool takes_pose, Values& values) {
  const Variables& variables = objective_->variables();
  const double likeness = continues_ || search_ == Search::kLocal ? kLocalLikeness : kTieLikeness;
  Eigen::Index best = 0;
  double best_score = kUnbounded;
  for (Eigen::Index index = 0; index < part.prior().examples().cols(); ++index) {
    take_example(part, index, values, trial_);
    objective_->evaluate(trial_, block_count());
    const double score = goal_cost() + likeness * variables.squared_distance(trial_, values);
    if (score < best_score) {
      best_score = score;
      best = index;
    }
  }
  latent_of(part) = part.prior().latents().col(best);
  if (takes_pose) take_example(part, best, values, values);
}

// All the goals are one level here. Steps are taken while they bring the goals nearer.
void Styling::approach(style::Model model, Values& values, int& budget) {
  const Stage stage{{0, block_count()}};
  objective_->evaluate(values, block_count());
  for (int count = 0; count < kApproachSteps && budget > 0; ++count) {
    if (objective_->satisfied(block_count())) return;
    --budget;
    const double before = goal_cost();
    term_.evaluate(model, values, latents_);
    if (!find_step(stage, values, kFirstStyleRidge)) return;
    take_step(values);
    if (!(goal_cost() < before)) return;
    values.swap(trial_);
    latents_.swap(trial_latents_);
    if (goal_cost() > kApproachProgress * before) return;
  }
}

// Levenberg-Marquardt, as in Descent::descend_monotone().
void Styling::descend(style::Model model, const Stage& stage, double least_gain, Values& values,
                      int& budget) {
  double ridge = kFirstStyleRidge;
  double growth = 4;
  double current = term_.evaluate(model, values, latents_);
  while (budget > 0 && ridge < kMostStyleRidge) {
    --budget;
    objective_->evaluate(values, block_count());
    if (!find_step(stage, values, ridge)) return;
    const double predicted = predicted_gain();
    if (std::abs(predicted) < kNoStyleGain) return;
    take_step(values);
    const bool holds = descent_->restore_holds(stage, trial_);
    const double gain = holds ? current - term_.evaluate(model, trial_, trial_latents_) : 0;
    if (gain > 0) {
      values.swap(trial_);
      latents_.swap(trial_latents_);
      current -= gain;
      const double surplus = 2 * gain / std::max(predicted, gain) - 1;
      ridge *= std::max(1.0 / 3, 1 - surplus * surplus * surplus);
      ridge = std::max(ridge, kLeastStyleRidge);
      growth = 4;
    } else {
      term_.evaluate(model, values, latents_);
      ridge *= growth;
      growth *= 2;
    }
    if (std::abs(predicted) < least_gain) return;
  }
}

// The objective and the term must both have been evaluated at `values`.
bool Styling::find_step(const Stage& stage, const Values& values, double ridge) {
  throw_if_cancelled(*cancelled_);
  objective_->linearise(values);
  term_.linearise(values);
  const int columns = objective_->variables().columns();
  problem_.hessian = term_.hessian();
  problem_.gradient = term_.gradient();
  problem_.lower.resize(problem_.gradient.size());
  problem_.upper.resize(problem_.gradient.size());
  for (int column = 0; column < columns; ++column) {
    const bool frozen = is_frozen(*objective_, stage, column);
    problem_.lower[column] = frozen ? 0 : objective_->lower()[column];
    problem_.upper[column] = frozen ? 0 : objective_->upper()[column];
    problem_.hessian(column, column) += ridge;
  }
  for (const StyleTerm::Part& part : term_.parts()) {
    const int first = columns + part.first_latent;
    const int size = part.prior().latent_dimensions();
    const double room = part.use->holds_latent ? 0 : kUnbounded;
    problem_.lower.segment(first, size).setConstant(-room);
    problem_.upper.segment(first, size).setConstant(room);
    problem_.hessian.diagonal().segment(first, size).array() +=
        part.share * ridge * kLatentRidgeShare * part.prior().process().kernel().falloff;
  }
  fill_rows(stage);
  if (!stepper_.solve(problem_, step_)) return false;

  const double stride = objective_->variables().largest_motion(std::span(step_.data(), columns),
                                                               2 + 4 * std::sqrt(goal_cost()));
  if (stride > kLongestStyleTurnRad) step_ *= kLongestStyleTurnRad / stride;
  return true;
}

void Styling::fill_rows(const Stage& stage) {
  const JacobianMatrix& jacobian = objective_->jacobian();
  const int rows = 3 * block_count();
  problem_.rows.setZero(problem_.gradient.size(), rows);
  for (int column = 0; rows > 0 && column < jacobian.columns(); ++column) {
    problem_.rows.row(column) = Eigen::RowVectorXd::Map(jacobian.column(column)->data(), rows);
  }
  problem_.wanted.setZero(rows);
  problem_.damping.setConstant(rows, kStyleHoldDamping);
  // A clearance is held once it has no room left, and is no concern until then.
  for (int row = 0; row < std::min<int>(rows, static_cast<int>(jacobian.room().size())); ++row) {
    const Block& block = objective_->blocks()[row / 3];
    if (jacobian.room()[row] > block.scale * block.tolerance) problem_.rows.col(row).setZero();
  }
  const double damping = kApproachDampingPerCost * std::min(goal_cost(), 1.0);
  for (int index = stage.level.first_block; index < block_count(); ++index) {
    const Block& block = objective_->blocks()[index];
    problem_.wanted.segment<3>(3 * index) = -block.residual;
    problem_.damping.segment<3>(3 * index).array() += damping / block.weight;
  }
}

// Leaves the objective evaluated at the trial. What the curve of the motion adds to the goals'
// errors is corrected by likely motions too, on the step's own factors, for as long as that helps.
void Styling::take_step(const Values& values) {
  const int columns = objective_->variables().columns();
  corrected_ = step_;
  advance(values);
  for (int count = 0; count < kStyleCorrections && !objective_->satisfied(block_count()); ++count) {
    const double before = goal_cost();
    misses_.resize(problem_.wanted.size());
    for (int index = 0; index < block_count(); ++index) {
      const Block& block = objective_->blocks()[index];
      misses_.segment<3>(3 * index) = block.held_at - block.residual;
    }
    stepper_.correct(misses_, corrected_);
    corrected_ = corrected_.cwiseMax(problem_.lower).cwiseMin(problem_.upper);
    advance(values);
    if (!(goal_cost() < kApproachProgress * before)) {
      corrected_ = step_;
      advance(values);
      break;
    }
    step_ = corrected_;
  }
  trial_latents_ = latents_ + step_.tail(step_.size() - columns);
}

void Styling::advance(const Values& values) {
  const Variables& variables = objective_->variables();
  variables.advance(values, std::span(corrected_.data(), variables.columns()), trial_);
  objective_->evaluate(trial_, block_count());
}

double Styling::predicted_gain() const {
  const Eigen::VectorXd bend = term_.hessian().selfadjointView<Eigen::Lower>() * step_;
  return -step_.dot(term_.gradient() + bend / 2);
}

}  // namespace rigcast::ik
