#include "common/ik/lanes/job.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace rigcast::arm {
namespace {

constexpr double kNoCost = std::numeric_limits<double>::infinity();
constexpr double kTurn = 2 * std::numbers::pi;

// How many restarts the nearest answer is chosen from, unless none of them reaches.
constexpr int kRestartsForNearest = 32;
constexpr double kNudgeRad = 0.02;
// A pose that misses replaces an earlier one only if it costs less than this share of it. Else a
// goal out of reach, solved again and again, would hop between equally good poses.
constexpr double kWorthMoving = 0.999;

}  // namespace

const Job::Phase* Job::phases_of(Search search) {
  using enum Phase;
  static constexpr std::array kLocal = {kDescend, kNudge, kFinished};
  static constexpr std::array kNearest = {kDescend, kNudge, kRestart, kPolish, kFinished};
  static constexpr std::array kFastest = {kRestart, kDescend, kNudge, kPolish, kFinished};
  if (search == Search::kLocal) return kLocal.data();
  return search == Search::kNearest ? kNearest.data() : kFastest.data();
}

void Job::prepare(const Chain& chain, const StartTable& start_table) {
  start_table_ = &start_table;
  chain_ = &chain;
  seed_.resize(chain.variables.size());
  best_miss_.resize(chain.variables.size());
  candidate_.resize(chain.variables.size());
}

void Job::begin(const Options& options, std::span<double> values) {
  options_ = &options;
  const bool may_restart = options.max_restarts > 0;
  phase_ = phases_of(may_restart ? options.search : Search::kLocal);
  result_ = {};
  running_ = 0;
  next_restart_ = options.search == Search::kFastest ? 0 : 1;
  answer_ = values;
  answer_cost_ = answer_distance_ = best_miss_cost_ = kNoCost;
  for (std::size_t i = 0; i < seed_.size(); ++i) {
    const Variable& variable = chain_->variables[i];
    seed_[i] = std::min(std::max(values[i], variable.lower), variable.upper);
  }
}

bool Job::wants_restart() const {
  return next_restart_ <= options_->max_restarts &&
         !(result_.reached && next_restart_ > kRestartsForNearest);
}

bool Job::fill(int lane, Lanes& lanes) {
  const bool restarting = *phase_ == Phase::kRestart;
  if (restarting ? !wants_restart() : running_ > 0) return false;
  if (restarting) {
    place_restart(lane, lanes);
    ++next_restart_;
  } else {
    place_monotone(lane, lanes);
  }
  ++running_;
  lanes.busy.lane[lane] = 1;
  lanes.monotone.lane[lane] = restarting ? 0 : 1;
  lanes.evaluations.lane[lane] = 0;
  return true;
}

void Job::place_restart(int lane, Lanes& lanes) {
  if (next_restart_ == 0) {
    for (std::size_t i = 0; i < seed_.size(); ++i) lanes.variables[i].value.lane[lane] = seed_[i];
    return;
  }
  if (next_restart_ == 1) shortlist_ = start_table_->near_target(*chain_, lanes, lane);
  const bool listed = next_restart_ <= std::ssize(shortlist_);
  place_start(*chain_, listed ? shortlist_[next_restart_ - 1] : StartTable::kCount + next_restart_,
              lane, lanes);
}

void Job::place_monotone(int lane, Lanes& lanes) const {
  for (std::size_t i = 0; i < seed_.size(); ++i) {
    double value = seed_[i];
    if (*phase_ == Phase::kNudge) {
      const Variable& variable = chain_->variables[i];
      const double nudge = kNudgeRad * variable.unit * (2 * scatter(0, i) - 1);
      value = answer_[i] + nudge;
      if (value < variable.lower || value > variable.upper) {
        value = std::clamp(answer_[i] - nudge, variable.lower, variable.upper);
      }
    } else if (*phase_ == Phase::kPolish && best_miss_cost_ < kNoCost) {
      value = best_miss_[i];
    }
    lanes.variables[i].value.lane[lane] = value;
  }
}

void Job::collect(int lane, bool reached, Lanes& lanes) {
  lanes.busy.lane[lane] = 0;
  --running_;
  result_.iterations += static_cast<int>(lanes.evaluations.lane[lane]) - 1;

  bool phase_over = true;
  if (*phase_ == Phase::kRestart) {
    collect_restart(lane, reached, lanes);
    phase_over = (result_.reached && options_->search == Search::kFastest) ||
                 (running_ == 0 && !wants_restart());
  } else {
    collect_monotone(lane, reached, lanes);
  }
  if (!phase_over) return;
  ++phase_;
  while (result_.reached && !finished()) ++phase_;
}

// Of the values a whole number of turns apart and within limits, the nearest to the seed.
double Job::nearest_turn(int variable, double value) const {
  const Variable& limits = chain_->variables[variable];
  const double offset = value - seed_[variable];
  if (!limits.periodic || std::abs(offset) <= std::numbers::pi) return value;
  double turned = value - kTurn * std::round(offset / kTurn);
  if (turned < limits.lower) turned += kTurn;
  if (turned > limits.upper) turned -= kTurn;
  return std::clamp(turned, limits.lower, limits.upper);
}

void Job::collect_restart(int lane, bool reached, const Lanes& lanes) {
  const int count = static_cast<int>(seed_.size());
  if (!reached) {
    if (result_.reached || !(lanes.best_cost.lane[lane] < best_miss_cost_)) return;
    best_miss_cost_ = lanes.best_cost.lane[lane];
    for (int i = 0; i < count; ++i) best_miss_[i] = lanes.variables[i].best.lane[lane];
    return;
  }
  double distance = 0;
  for (int i = 0; i < count; ++i) {
    candidate_[i] = nearest_turn(i, lanes.variables[i].best.lane[lane]);
    const double offset = (candidate_[i] - seed_[i]) / chain_->variables[i].unit;
    distance += offset * offset;
  }
  if (distance >= answer_distance_ || !is_admitted(candidate_)) return;
  answer_distance_ = distance;
  std::ranges::copy(candidate_, answer_.begin());
  result_.reached = true;
  result_.out_of_iterations = false;
}

void Job::collect_monotone(int lane, bool reached, const Lanes& lanes) {
  const double cost = lanes.best_cost.lane[lane];
  if (!reached && *phase_ != Phase::kDescend && !(cost < kWorthMoving * answer_cost_)) return;
  answer_cost_ = cost;
  for (int i = 0; i < static_cast<int>(seed_.size()); ++i) {
    const double value = lanes.variables[i].best.lane[lane];
    answer_[i] = options_->search == Search::kLocal ? value : nearest_turn(i, value);
  }
  result_.reached = reached && is_admitted(answer_);
  result_.out_of_iterations = !reached && lanes.evaluations.lane[lane] > options_->max_iterations;
}

}  // namespace rigcast::arm
