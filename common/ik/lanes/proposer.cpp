#include "common/ik/lanes/proposer.h"

#include <algorithm>
#include <bit>

#include "common/ik/core/descent.h"

namespace rigcast::ik::lanes {
namespace {

// Terms times rounds between two checks for cancellation: under a millisecond.
constexpr int kTermsPerPoll = 20'000;

// Damping k |e|^2 keeps a step below 1 / (2 sqrt(k)) radians, so a monotone attempt starts gently.
// One that overshoots into a position's slack is never called back, so there it starts more so.
constexpr float kFirstDamping = 0.1F;
constexpr float kFirstDampingWithSlack = 0.3F;

// A descent that has restarts to fall back on gives up sooner than one that has not.
constexpr float kHastyStallRatio = 0.99F;
constexpr float kPatientStallRatio = 0.9995F;

// What the last level's errors count against the others' in a compromise, and for how many rounds.
struct PenaltyStage {
  double weight = 0;
  int rounds = 0;
};
constexpr std::array<PenaltyStage, 3> kPenaltyStages = {{{0.5, 12}, {0.1, 12}, {0.03, 6}}};
constexpr double kMostStiffness = 20;

constexpr int kCompromiseStarts = 8;

bool has_lane(unsigned bits, int lane) { return (bits >> lane & 1U) != 0; }

}  // namespace

// Every option is named here, so that a new one fails to compile until the lanes' answer is stated.
bool supports(const Options& options) {
  const auto& [search, method, tolerance, rotation_tolerance_rad, max_iterations, root_motion,
               joints, posture, styles, max_turn_rad, max_slide, time_step_s, collisions, anatomy,
               natural, floor_height, closes_every_loop, max_solutions, explains_misses, trace] =
      options;
  // The search, the tolerances and the posture are read here. The root's motion, the settings, the
  // caps and the time step are in the objective's variables. Collisions are the Avoider's, which
  // rejects answers by way of `admits`. Misses are the core's to explain.
  // A joint that is far softer or stiffer than the rest stalls a descent in single precision.
  const auto is_mild = [](const JointSetting& setting) {
    return setting.stiffness >= 1 / kMostStiffness && setting.stiffness <= kMostStiffness;
  };
  return std::ranges::all_of(joints, is_mild) && method == Method::kDampedLeastSquares &&
         max_iterations == 0 && max_solutions == 0 && !trace && styles.empty() && !natural &&
         !floor_height && !closes_every_loop;
}

bool Proposer::prepare(const Objective& objective) {
  if (objective.constraint_blocks() > 0 || !context_.compiler.compile(objective, context_.lanes))
    return false;
  const Program& program = context_.compiler.program();
  for (std::size_t i = 0; i < program.numbers.size(); ++i) {
    const Number& number = program.numbers[i];
    LaneRange().set(static_cast<float>(number.lower * number.per_unit),
                    context_.lanes.numbers[i].lower);
    LaneRange().set(static_cast<float>(number.upper * number.per_unit),
                    context_.lanes.numbers[i].upper);
  }
  context_.start_table.clear();
  context_.is_arm = StartTable::suits(program);
  context_.has_tight_caps =
      program.has_caps && std::ranges::all_of(program.numbers, [](const Number& number) {
        return number.carries_body || number.max_move * number.per_unit <= kTightCapRad;
      });
  rounds_per_poll_ = 1 + kTermsPerPoll / static_cast<int>(program.terms.size());
  return true;
}

void Proposer::begin(const Problem& problem, Search search) {
  context_.compiler.read_settings(problem, context_.lanes);
  context_.kernel = choose_kernel();
  context_.search = search;
  context_.serves_posture = !problem.options.posture.joints.empty();
  context_.effort = context_.is_arm ? kArmEffort : kTreeEffort;
  context_.admits = nullptr;
  context_.lanes.attempt = {};
  const bool has_slack =
      std::ranges::any_of(context_.compiler.program().effectors, &Effector::has_position_slack);
  context_.lanes.first_monotone_damping = has_slack ? kFirstDampingWithSlack : kFirstDamping;
  context_.lanes.monotone_stall_ratio =
      search == Search::kLocal ? kPatientStallRatio : kHastyStallRatio;
  rounds_since_poll_ = 0;
}

Progress Proposer::advance(int max_rounds, const Cancelled& cancelled) {
  if (rounds_since_poll_ >= rounds_per_poll_) {
    rounds_since_poll_ = 0;
    throw_if_cancelled(cancelled);
  }
  const Progress progress =
      context_.kernel.advance(context_.compiler.program(), max_rounds, context_.lanes);
  rounds_since_poll_ += progress.rounds;
  return progress;
}

const Job& Proposer::propose(const Problem& problem, Search search, std::span<const double> seed,
                             const std::function<bool(const Job&)>& admits,
                             const Cancelled& cancelled, int& iterations) {
  begin(problem, search);
  if (admits && context_.is_arm) {
    context_.admits = std::cref(admits);
    context_.effort.restarts_early = false;
  }
  Job& job = jobs_.front();
  job.begin(context_, problem, seed, {});
  run_search(job, cancelled, iterations);
  return job;
}

void Proposer::run_search(Job& job, const Cancelled& cancelled, int& iterations) {
  while (!job.finished()) {
    for (int lane = 0; lane < context_.kernel.lanes; ++lane) {
      if (!job.is_running(lane) && !job.fill(lane)) break;
    }
    const Progress progress = advance(rounds_per_poll_, cancelled);
    iterations += progress.steps;
    for (unsigned ended = progress.ended; ended != 0; ended &= ended - 1) {
      const int lane = std::countr_zero(ended);
      if (job.is_running(lane)) job.collect(lane, has_lane(progress.reached, lane));
    }
  }
}

// Monotone descents from `value` in every lane, until all have ended or the rounds are spent.
void Proposer::descend_all(int rounds, const Cancelled& cancelled, int& iterations) {
  int lanes = context_.kernel.lanes;
  for (int lane = 0; lane < lanes; ++lane) context_.lanes.begin(lane, Attempt::kMonotone);
  while (lanes > 0 && rounds > 0) {
    const Progress progress = advance(rounds, cancelled);
    rounds -= progress.rounds;
    iterations += progress.steps;
    for (unsigned ended = progress.ended; ended != 0; ended &= ended - 1, --lanes) {
      context_.lanes.begin(std::countr_zero(ended), Attempt::kNone);
    }
  }
  for (NumberLanes& number : context_.lanes.numbers) number.value = number.best;
}

// A penalty method, from a pose that meets the upper levels. The last level first has weight enough
// to drag them along in long steps, and then less and less. The best of several starts is then
// brought back to meet them.
const Job* Proposer::compromise(const Objective& objective, Search search,
                                std::span<const double> seed, const Cancelled& cancelled,
                                int& iterations) {
  begin(objective.problem(), search);
  context_.serves_posture = false;
  context_.effort.max_restarts = kTreeEffort.max_restarts;
  const std::uint64_t last = context_.compiler.weigh_last_level(objective, 0);
  Job& job = jobs_.front();
  job.begin(context_, objective.problem(), seed, {});
  run_search(job, cancelled, iterations);
  if (!job.reached()) return nullptr;

  Lanes& lanes = context_.lanes;
  lanes.monotone_stall_ratio = kPatientStallRatio;
  float least_cost = 0;
  for (int first = 0; first < kCompromiseStarts; first += context_.kernel.lanes) {
    for (int lane = 0; lane < context_.kernel.lanes; ++lane)
      job.place_start(first + lane, lane, last);
    for (const PenaltyStage& stage : kPenaltyStages) {
      context_.compiler.weigh_last_level(objective, stage.weight);
      descend_all(stage.rounds, cancelled, iterations);
    }
    for (int lane = 0; lane < context_.kernel.lanes; ++lane) {
      const bool is_local = first + lane == 0;
      if (!is_local && !(lanes.best_cost.lane[lane] < least_cost)) continue;
      least_cost = static_cast<float>(is_local ? kWorthJumping * kWorthJumping : 1) *
                   lanes.best_cost.lane[lane];
      best_compromise_.resize(lanes.numbers.size());
      std::ranges::transform(lanes.numbers, best_compromise_.begin(),
                             [&](const NumberLanes& number) { return number.best.lane[lane]; });
    }
  }
  context_.compiler.weigh_last_level(objective, 0);
  context_.search = Search::kFastest;
  job.resume_from(best_compromise_);
  lanes.attempt = {};
  run_search(job, cancelled, iterations);
  return job.reached() ? &job : nullptr;
}

void Proposer::propose_rows(const Problem& problem, Search search, std::size_t rows,
                            const std::function<std::span<const double>(std::size_t)>& load,
                            const std::function<void(std::size_t, const Job&)>& take,
                            const Cancelled& cancelled) {
  begin(problem, search);
  context_.effort.max_restarts = kTreeEffort.max_restarts;
  std::array<std::size_t, simd::kMaxLanes> row_in_lane = {};
  std::size_t begun = 0;
  int busy = 0;
  const auto begin_next_row = [&](int lane) {
    for (Job& job = jobs_[lane]; begun < rows; take(row_in_lane[lane], job)) {
      row_in_lane[lane] = begun;
      job.begin(context_, problem, load(begun++), {lane, 1});
      if (job.finished()) continue;
      job.fill(lane);
      ++busy;
      return;
    }
  };

  for (int lane = 0; lane < context_.kernel.lanes; ++lane) begin_next_row(lane);
  while (busy > 0) {
    const Progress progress = advance(rounds_per_poll_, cancelled);
    for (unsigned ended = progress.ended; ended != 0; ended &= ended - 1) {
      const int lane = std::countr_zero(ended);
      Job& job = jobs_[lane];
      job.collect(lane, has_lane(progress.reached, lane));
      if (job.finished()) {
        take(row_in_lane[lane], job);
        --busy;
        begin_next_row(lane);
      } else {
        job.fill(lane);
      }
    }
  }
}

}  // namespace rigcast::ik::lanes
