#include "common/ik/lanes/job.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "common/ik/core/restarts.h"

namespace rigcast::ik::lanes {
namespace {

constexpr float kNoCost = std::numeric_limits<float>::infinity();
constexpr float kLargestSeed = 500;
// Near a singular pose, rounding can stop an attempt this short of its goals. The core finishes it.
constexpr float kNearlyReachedCost = 1e-8F;

// The nearest answer is chosen from this many restarts, unless none of them reaches.
constexpr int kRestartsForNearest = 16;
constexpr double kTightCapRad = 0.5;
constexpr float kMissCostGrowth = 1.3F;

}  // namespace

void Job::begin(JobContext& context, const Problem& problem, std::span<const double> seed,
                LaneRange range) {
  context_ = &context;
  reset();
  if (!read_seed(problem, seed, range) ||
      !context.compiler.read_targets(problem, range, context.lanes, target_)) {
    phase_ = Phase::kFinished;
    verdict_ = Verdict::kDeclined;
  }
}

void Job::resume_from(std::span<const float> values) {
  reset();
  answer_.assign(values.begin(), values.end());
}

void Job::reset() {
  phase_ = Phase::kDescend;
  verdict_ = Verdict::kMissed;
  running_ = 0;
  first_lane_ = -1;
  restarts_ = 0;
  restarts_early_ = false;
  answer_distance_ = miss_cost_ = kNoCost;
}

bool Job::read_seed(const Problem& problem, std::span<const double> seed, LaneRange range) {
  const Program& program = context_->compiler.program();
  const std::size_t width = program.numbers.size();
  if (seed_.size() != width) {
    given_seed_.resize(width);
    bounds_.resize(width);
    for (std::vector<float>* values : {&seed_, &candidate_, &answer_, &miss_})
      values->resize(width);
  }
  float largest = 0;
  bool is_clamped = false;
  for (std::size_t i = 0; i < width; ++i) {
    const Number& number = program.numbers[i];
    given_seed_[i] = seed[number.pose_offset];
    const double value = std::min(std::max(given_seed_[i], number.lower), number.upper);
    is_clamped |= value != given_seed_[i];
    answer_[i] = seed_[i] = static_cast<float>(value * number.per_unit);
    largest = std::max(largest, std::abs(seed_[i]));
    bounds_[i] = {std::max(number.lower, value - number.max_move),
                  std::min(number.upper, value + number.max_move)};
    if (!program.has_caps) continue;
    range.set(static_cast<float>(bounds_[i].lower * number.per_unit),
              context_->lanes.numbers[i].lower);
    range.set(static_cast<float>(bounds_[i].upper * number.per_unit),
              context_->lanes.numbers[i].upper);
  }
  // Getting back within limits takes time, which the core accounts for.
  return largest < kLargestSeed && !(is_clamped && problem.options.time_step_s);
}

bool Job::wants_restart() const {
  if (context_->search == Search::kLocal) return false;
  return restarts_ < (verdict_ != Verdict::kMissed ? kRestartsForNearest : context_->max_restarts);
}

bool Job::fill(int lane) {
  if (phase_ != Phase::kRestart && first_lane_ < 0) {
    place_first(lane);
  } else if ((phase_ == Phase::kRestart || (restarts_early_ && phase_ != Phase::kPosture)) &&
             wants_restart()) {
    place_restart(lane);
  } else {
    return false;
  }
  running_ |= 1U << lane;
  return true;
}

// Whether the attempt from the seed may take every step and give up early. Within tight caps it has
// nowhere to jump to, and most often cannot reach.
bool Job::is_hasty() const {
  const Program& program = context_->compiler.program();
  const auto is_tight = [](const Number& number) {
    return number.carries_body || number.max_move * number.per_unit <= kTightCapRad;
  };
  return context_->search == Search::kFastest ||
         (program.has_caps && std::ranges::all_of(program.numbers, is_tight));
}

void Job::place_first(int lane) {
  Lanes& lanes = context_->lanes;
  const std::vector<float>& start = phase_ == Phase::kNudge ? miss_ : answer_;
  for (std::size_t i = 0; i < start.size(); ++i) lanes.numbers[i].value.lane[lane] = start[i];
  for (std::size_t i = 0; phase_ == Phase::kNudge && i < start.size(); ++i) {
    const Number& described = context_->compiler.program().numbers[i];
    if ((described.effectors & failing_) == 0) continue;
    // Toward the side with more room, which is the way that a knee bends.
    NumberLanes& number = lanes.numbers[i];
    const float lower = number.lower.lane[lane];
    const float upper = number.upper.lane[lane];
    const float bias = lower + upper - 2 * start[i];
    const float side = std::abs(bias) > 1e-6F ? bias : scatter(1, i) - 0.5F;
    const float size = static_cast<float>(kNudgeRad) * (1 + scatter(0, i)) / 2;
    number.value.lane[lane] = std::clamp(start[i] + std::copysign(size, side), lower, upper);
  }
  first_lane_ = lane;
  const Attempt descent = is_hasty() ? Attempt::kNonmonotone : Attempt::kMonotone;
  lanes.begin(lane, phase_ == Phase::kPosture ? Attempt::kPosture : descent);
}

void Job::place_restart(int lane) {
  const Program& program = context_->compiler.program();
  Lanes& lanes = context_->lanes;
  const int restart = restarts_++;
  lanes.begin(lane, Attempt::kNonmonotone);
  if (context_->is_arm && restart < StartTable::kParts * simd::kMaxLanes) {
    if (restart % simd::kMaxLanes == 0) {
      context_->start_table.build(program, context_->kernel, lanes);
      shortlist_ = context_->start_table.near(
          program, restart / simd::kMaxLanes, target_,
          std::span(seed_).first(context_->search == Search::kNearest ? seed_.size() : 0));
    }
    context_->start_table.place(shortlist_[restart % simd::kMaxLanes], lane, lanes);
  } else {
    redraw(restart, lane);
  }
}

void Job::redraw(int restart, int lane) {
  const Program& program = context_->compiler.program();
  Lanes& lanes = context_->lanes;
  const bool has_miss = miss_cost_ < kNoCost;
  const std::uint64_t failing = has_miss ? failing_ : ~std::uint64_t{0};
  const auto role_of = [&](const Number& number) {
    return RestartRole{(number.effectors & failing) != 0, (number.effectors & ~failing) != 0,
                       number.carries_body};
  };
  const bool has_own = std::ranges::any_of(
      program.numbers, [&](const Number& number) { return role_of(number).serves_only_failing(); });
  for (std::size_t i = 0; i < seed_.size(); ++i) {
    NumberLanes& number = lanes.numbers[i];
    const Redraw redraw = redraw_for(role_of(program.numbers[i]), restart + 1, has_own);
    number.value.lane[lane] =
        redraw == Redraw::kDraw ? in_window(program.numbers[i], number.lower.lane[lane],
                                            number.upper.lane[lane], seed_[i], scatter(restart, i))
        : redraw == Redraw::kKeep && has_miss ? miss_[i]
                                              : seed_[i];
  }
}

void Job::place_start(int start, int lane, std::uint64_t effectors) {
  miss_ = answer_;
  miss_cost_ = 0;
  failing_ = start == 0 ? 0 : effectors;
  redraw(start - 1, lane);
}

void Job::collect(int lane, bool reached) {
  context_->lanes.begin(lane, Attempt::kNone);
  running_ &= ~(1U << lane);
  reached = reached || context_->lanes.best_cost.lane[lane] < kNearlyReachedCost;
  if (phase_ == Phase::kPosture) return collect_posture(lane, reached);
  if (lane == first_lane_) {
    collect_first(lane, reached);
  } else if (offer(lane, reached, false) && context_->search == Search::kFastest) {
    end_search();
  }
  if (phase_ == Phase::kRestart && running_ == 0 && !wants_restart()) end_search();
}

void Job::collect_first(int lane, bool reached) {
  first_lane_ = -1;
  if (offer(lane, reached, true)) return end_search();
  // A saddle comes of symmetry, such as a straight limb's, and leaves some joint where it was.
  bool may_be_saddle = false;
  for (std::size_t i = 0; i < seed_.size(); ++i) {
    may_be_saddle |= std::abs(context_->lanes.numbers[i].best.lane[lane] - seed_[i]) < 1e-3F &&
                     context_->compiler.program().numbers[i].effectors != 0;
  }
  const bool nudges = phase_ == Phase::kDescend && may_be_saddle && !reached && !is_hasty();
  if (nudges) note_miss(lane);
  phase_ = nudges ? Phase::kNudge : Phase::kRestart;
}

// Makes the lane's pose the answer, if it reaches and is the local one or the nearest so far.
bool Job::offer(int lane, bool reached, bool is_local) {
  const Lanes& lanes = context_->lanes;
  if (!reached) {
    // The nudge is yet to read the descent's miss.
    const bool is_awaited = phase_ == Phase::kNudge && first_lane_ < 0 && !is_local;
    if (lanes.best_cost.lane[lane] < miss_cost_ && !is_awaited) {
      note_miss(lane);
    } else if (!context_->is_arm) {
      // Restarts build on this miss. One that leads nowhere gives way to a worse one in time.
      miss_cost_ *= kMissCostGrowth;
    }
    return false;
  }
  const std::vector<Number>& numbers = context_->compiler.program().numbers;
  float distance = 0;
  for (std::size_t i = 0; i < seed_.size(); ++i) {
    const NumberLanes& number = lanes.numbers[i];
    const float period = numbers[i].period;
    float value = number.best.lane[lane];
    if (std::abs(value - seed_[i]) > period / 2 && period > 0 &&
        context_->search != Search::kLocal) {
      // Of the values a whole number of turns apart and within bounds, the nearest to the seed.
      float turned = value - period * std::round((value - seed_[i]) / period);
      if (turned < number.lower.lane[lane]) turned += period;
      if (turned > number.upper.lane[lane]) turned -= period;
      if (std::abs(turned - value) > period / 2) value = turned;
    }
    candidate_[i] = value;
    distance += (value - seed_[i]) * (value - seed_[i]);
  }
  if (!is_local && distance >= answer_distance_) return false;
  if (context_->admits && !context_->admits(*this)) {
    if (lanes.best_cost.lane[lane] < miss_cost_) note_miss(lane);
    return false;
  }
  answer_.swap(candidate_);
  answer_distance_ = distance;
  is_local_ = is_local;
  verdict_ = Verdict::kReached;
  return true;
}

void Job::note_miss(int lane) {
  const Lanes& lanes = context_->lanes;
  miss_cost_ = lanes.best_cost.lane[lane];
  for (std::size_t i = 0; i < miss_.size(); ++i) miss_[i] = lanes.numbers[i].best.lane[lane];
  float worst = 0;
  for (const EffectorLanes& effector : lanes.effectors)
    worst = std::max(worst, effector.cost.lane[lane]);
  failing_ = 0;
  for (std::size_t i = 0; i < lanes.effectors.size(); ++i) {
    if (lanes.effectors[i].cost.lane[lane] >= kFailingShare * worst)
      failing_ |= std::uint64_t{1} << i;
  }
}

void Job::end_search() {
  for (; running_ != 0; running_ &= running_ - 1) {
    context_->lanes.begin(std::countr_zero(running_), Attempt::kNone);
  }
  first_lane_ = -1;
  if (verdict_ == Verdict::kMissed) answer_ = miss_cost_ < kNoCost ? miss_ : seed_;
  phase_ = verdict_ == Verdict::kReached && context_->serves_posture ? Phase::kPosture
                                                                     : Phase::kFinished;
}

void Job::collect_posture(int lane, bool reached) {
  phase_ = Phase::kFinished;
  const Lanes& lanes = context_->lanes;
  if (!reached || lanes.pull_share.lane[lane] != 0) return;
  for (std::size_t i = 0; i < answer_.size(); ++i) answer_[i] = lanes.numbers[i].best.lane[lane];
  verdict_ = Verdict::kPosed;
}

void Job::write_seed(std::span<double> pose) const {
  const std::vector<Number>& numbers = context_->compiler.program().numbers;
  for (std::size_t i = 0; i < numbers.size(); ++i) pose[numbers[i].pose_offset] = given_seed_[i];
}

// A number that has not moved, or is at a bound, gets that value to the last bit.
void Job::write(std::span<const float> values, std::span<double> pose) const {
  const std::vector<Number>& numbers = context_->compiler.program().numbers;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Number& number = numbers[i];
    const auto [lower, upper] = bounds_[i];
    double value = values[i] * number.unit;
    if (values[i] <= static_cast<float>(lower * number.per_unit)) value = lower;
    if (values[i] >= static_cast<float>(upper * number.per_unit)) value = upper;
    if (values[i] == seed_[i]) value = given_seed_[i];
    pose[number.pose_offset] = std::min(std::max(value, lower), upper);
    if (number.rotation_part != 3) continue;
    auto rotation = Eigen::Vector4d::Map(&pose[number.pose_offset - 3]);
    if (std::abs(rotation.squaredNorm() - 1) > 1e-15) rotation.normalize();
  }
}

}  // namespace rigcast::ik::lanes
