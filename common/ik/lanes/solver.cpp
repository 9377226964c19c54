#include "common/ik/lanes/solver.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numbers>
#include <vector>

#include "common/base/error.h"
#include "common/ik/lanes/chain_builder.h"
#include "common/ik/lanes/job.h"
#include "common/ik/lanes/kernel.h"

namespace rigcast::arm {
namespace {

// A little inside the tolerance, so that an answer also passes an FK that rounds differently.
double with_margin(double tolerance) { return std::max(0.999 * tolerance - 1e-13, tolerance / 2); }

Criteria criteria_for(const Chain& chain, const Options& options) {
  const double position = with_margin(options.position_tolerance * chain.position_weight);
  // Allows for how far rotation_error() falls short of the angle.
  const double angle = std::min(options.rotation_tolerance_rad, std::numbers::pi);
  const double rotation = with_margin(angle * (1 - angle * angle * angle * angle / 2000));
  return {position * position, rotation * rotation, options.max_iterations};
}

Frame base_from_target(const Chain& chain, const Target& target) {
  Frame frame = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  if (chain.rotation_weight > 0) {
    const auto [x, y, z, w] = target.rotation;
    const double s = 2 / (x * x + y * y + z * z + w * w);
    frame = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
              {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
              {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0}}};
  }
  if (chain.position_weight > 0) {
    for (int row = 0; row < 3; ++row) frame[row][3] = target.position[row];
  }
  for (int k = 0; k < 4; ++k) {
    const double x = frame[0][k];
    const double y = frame[1][k];
    frame[0][k] = chain.cos_base_spin * x + chain.sin_base_spin * y;
    frame[1][k] = chain.cos_base_spin * y - chain.sin_base_spin * x;
  }
  return frame;
}

// Runs the kernel for one call, and looks for cancellation between stretches of work.
class Runner {
 public:
  Runner(const Chain& chain, const Options& options, StartTable& start_table, Lanes& lanes)
      : chain_(chain),
        options_(options),
        lanes_(lanes),
        criteria_(criteria_for(chain, options)),
        rounds_per_poll_(1 + kLinksPerPoll / static_cast<int>(chain.links.size())) {
    lanes.busy = {};
    if (options.search != Search::kLocal) start_table.build(chain, kernel_, lanes);
  }

  [[nodiscard]] int lane_count() const { return kernel_.lanes; }

  Progress advance() {
    if (rounds_since_poll_ >= rounds_per_poll_) {
      rounds_since_poll_ = 0;
      if (options_.cancelled && options_.cancelled())
        fail(ErrorCode::kCancelled, "IK was cancelled");
    }
    const Progress progress = kernel_.advance(chain_, criteria_, rounds_per_poll_, lanes_);
    rounds_since_poll_ += progress.rounds;
    return progress;
  }

 private:
  static constexpr int kLinksPerPoll = 20'000;

  const Chain& chain_;
  const Options& options_;
  Lanes& lanes_;
  Kernel kernel_ = choose_kernel();
  Criteria criteria_;
  int rounds_per_poll_;
  int rounds_since_poll_ = 0;
};

bool has_lane(unsigned bits, int lane) { return (bits >> lane & 1U) != 0; }

}  // namespace

struct Solver::State {
  Lanes lanes;
  StartTable start_table;
  ChainSource source;
  Chain chain;
  bool fits = false;
  std::array<Job, simd::kMaxLanes> jobs;
  std::vector<double> values;
};

Solver::Solver() : state_(std::make_unique<State>()) {}
Solver::~Solver() = default;
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;

bool Solver::prepare(const Skeleton& skeleton, std::span<const double> pose, const Tip& tip,
                     std::span<const int> joints) {
  State& state = *state_;
  if (state.source.matches(skeleton, pose, tip, joints)) return state.fits;
  state.fits = false;
  if (!build_chain(skeleton, pose, tip, joints, state.chain, state.source)) return false;
  state.lanes.variables.assign(joints.size(), {});
  state.values.resize(joints.size());
  state.start_table.clear();
  for (Job& job : state.jobs) job.prepare(state.chain, state.start_table);
  state.fits = true;
  return true;
}

Result Solver::solve(const Target& target, const Options& options, std::span<double> pose) {
  assert(state_->fits);
  const Chain& chain = state_->chain;
  Lanes& lanes = state_->lanes;
  std::vector<double>& values = state_->values;
  Runner runner(chain, options, state_->start_table, lanes);

  const Frame frame = base_from_target(chain, target);
  for (int row = 0; row < 3; ++row) {
    for (int k = 0; k < 4; ++k) lanes.target[row][k].lane.fill(frame[row][k]);
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = pose[chain.variables[i].offset];
  Job& job = state_->jobs[0];
  job.begin(options, values);

  int steps = 0;
  while (!job.finished()) {
    for (int lane = 0; lane < runner.lane_count(); ++lane) {
      if (lanes.busy.lane[lane] == 0 && !job.fill(lane, lanes)) break;
    }
    const Progress progress = runner.advance();
    steps += progress.steps;
    for (unsigned ended = progress.ended; ended != 0 && !job.finished(); ended &= ended - 1) {
      const int lane = std::countr_zero(ended);
      job.collect(lane, has_lane(progress.reached, lane), lanes);
    }
  }

  for (std::size_t i = 0; i < values.size(); ++i) pose[chain.variables[i].offset] = values[i];
  Result result = job.result();
  result.iterations = steps;
  return result;
}

void Solver::solve_batch(std::span<const Target> targets, const Options& options,
                         std::span<double> values, std::span<Result> results) {
  const Chain& chain = state_->chain;
  Lanes& lanes = state_->lanes;
  const std::size_t width = chain.variables.size();
  assert(state_->fits && values.size() == targets.size() * width);
  assert(results.size() == targets.size());
  Runner runner(chain, options, state_->start_table, lanes);

  std::array<std::size_t, simd::kMaxLanes> row_in_lane = {};
  std::size_t begun = 0;
  const auto begin_next_row = [&](int lane) {
    if (begun == targets.size()) return;
    const Frame frame = base_from_target(chain, targets[begun]);
    for (int row = 0; row < 3; ++row) {
      for (int k = 0; k < 4; ++k) lanes.target[row][k].lane[lane] = frame[row][k];
    }
    state_->jobs[lane].begin(options, values.subspan(begun * width, width));
    state_->jobs[lane].fill(lane, lanes);
    row_in_lane[lane] = begun++;
  };

  for (int lane = 0; lane < runner.lane_count(); ++lane) begin_next_row(lane);
  for (std::size_t finished = 0; finished < targets.size();) {
    const Progress progress = runner.advance();
    for (unsigned ended = progress.ended; ended != 0; ended &= ended - 1) {
      const int lane = std::countr_zero(ended);
      Job& job = state_->jobs[lane];
      job.collect(lane, has_lane(progress.reached, lane), lanes);
      if (job.finished()) {
        results[row_in_lane[lane]] = job.result();
        ++finished;
        begin_next_row(lane);
      } else {
        job.fill(lane, lanes);
      }
    }
  }
}

}  // namespace rigcast::arm
