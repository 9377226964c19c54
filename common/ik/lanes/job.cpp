#include "common/ik/lanes/job.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace rigcast::ik::lanes {
namespace {

constexpr float kLargestSeed = 500;
// Near a singular pose, rounding can stop an attempt this short of its goals. The core finishes it.
constexpr float kNearlyReachedCost = 1e-8F;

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
  phase_ = Phase::kSearch;
  verdict_ = Verdict::kMissed;
  running_ = 0;
  local_lane_ = -1;
  policy_ = {context_->search, context_->effort, context_->has_tight_caps};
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

bool Job::fill(int lane) {
  Attempt attempt = Attempt::kPosture;
  if (phase_ == Phase::kPosture) {
    if (running_ != 0) return false;
    place(answer_, lane);
  } else {
    const std::optional<Start> start = policy_.begin_attempt();
    if (!start) return false;
    if (start == Start::kSeed) place(answer_, lane);
    if (start == Start::kNudge) place_nudge(lane);
    if (start == Start::kRestart) {
      place_restart(policy_.restarts() - 1, lane);
    } else {
      local_lane_ = lane;
    }
    const bool is_hasty = start == Start::kRestart || policy_.is_hasty();
    attempt = is_hasty ? Attempt::kNonmonotone : Attempt::kMonotone;
  }
  context_->lanes.begin(lane, attempt);
  running_ |= 1U << lane;
  return true;
}

void Job::place(std::span<const float> values, int lane) {
  for (std::size_t i = 0; i < values.size(); ++i)
    context_->lanes.numbers[i].value.lane[lane] = values[i];
}

void Job::place_nudge(int lane) {
  place(miss_, lane);
  for (std::size_t i = 0; i < miss_.size(); ++i) {
    const Number& described = context_->compiler.program().numbers[i];
    if ((described.effectors & failing_) == 0) continue;
    // Toward the side with more room, which is the way that a knee bends.
    NumberLanes& number = context_->lanes.numbers[i];
    const float lower = number.lower.lane[lane];
    const float upper = number.upper.lane[lane];
    const float bias = lower + upper - 2 * miss_[i];
    const float side = std::abs(bias) > 1e-6F ? bias : scatter(1, i) - 0.5F;
    const float size = static_cast<float>(kNudgeRad) * (1 + scatter(0, i)) / 2;
    number.value.lane[lane] = std::clamp(miss_[i] + std::copysign(size, side), lower, upper);
  }
}

void Job::place_restart(int restart, int lane) {
  const Program& program = context_->compiler.program();
  Lanes& lanes = context_->lanes;
  if (context_->is_arm && restart < StartTable::kParts * simd::kMaxLanes) {
    if (restart % simd::kMaxLanes == 0) {
      context_->start_table.build(program, context_->kernel, lanes);
      shortlist_ = context_->start_table.near(
          program, restart / simd::kMaxLanes, target_,
          std::span(seed_).first(context_->search == Search::kNearest ? seed_.size() : 0));
    }
    context_->start_table.place(shortlist_[restart % simd::kMaxLanes], lane, lanes);
  } else if (policy_.has_miss()) {
    redraw(restart, miss_, failing_, lane);
  } else {
    redraw(restart, seed_, ~std::uint64_t{0}, lane);
  }
}

void Job::redraw(int restart, std::span<const float> kept, std::uint64_t failing, int lane) {
  const Program& program = context_->compiler.program();
  Lanes& lanes = context_->lanes;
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
        redraw == Redraw::kDraw   ? in_window(program.numbers[i], number.lower.lane[lane],
                                              number.upper.lane[lane], seed_[i], scatter(restart, i))
        : redraw == Redraw::kKeep ? kept[i]
                                  : seed_[i];
  }
}

void Job::place_start(int start, int lane, std::uint64_t effectors) {
  redraw(start - 1, answer_, start == 0 ? 0 : effectors, lane);
}

void Job::collect(int lane, bool reached) {
  context_->lanes.begin(lane, Attempt::kNone);
  running_ &= ~(1U << lane);
  reached = reached || context_->lanes.best_cost.lane[lane] < kNearlyReachedCost;
  if (phase_ == Phase::kPosture) return collect_posture(lane, reached);
  const Start start = lane == local_lane_ ? policy_.stage() : Start::kRestart;
  if (lane == local_lane_) local_lane_ = -1;
  if (!(reached && offer(start, lane)) &&
      policy_.end_with_miss(start, context_->lanes.best_cost.lane[lane],
                            start == Start::kSeed && !reached && may_be_saddle(lane))) {
    note_miss(lane);
  }
  if (policy_.is_over()) end_search();
}

// A saddle comes of symmetry, such as a straight limb's, and leaves some joint where it was.
bool Job::may_be_saddle(int lane) const {
  for (std::size_t i = 0; i < seed_.size(); ++i) {
    if (std::abs(context_->lanes.numbers[i].best.lane[lane] - seed_[i]) < 1e-3F &&
        context_->compiler.program().numbers[i].effectors != 0) {
      return true;
    }
  }
  return false;
}

// Ends an attempt that has reached, and keeps its pose if that wins. False if it is not admitted.
bool Job::offer(Start start, int lane) {
  const Lanes& lanes = context_->lanes;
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
    // A restart must not spin a joint for nothing, unless that may clear an obstacle.
    if (numbers[i].is_idle && !context_->admits) value = seed_[i];
    candidate_[i] = value;
    distance += (value - seed_[i]) * (value - seed_[i]);
  }
  if (context_->admits && policy_.would_win(start, distance) && !context_->admits(*this))
    return false;
  if (policy_.end_with_answer(start, distance)) answer_.swap(candidate_);
  verdict_ = Verdict::kReached;
  return true;
}

void Job::note_miss(int lane) {
  const Lanes& lanes = context_->lanes;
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
  if (verdict_ == Verdict::kMissed) answer_ = policy_.has_miss() ? miss_ : seed_;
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
