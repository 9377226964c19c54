#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/ik/solve.h"
#include "common/wire/ik/ik.h"
#include "common/wire/planning/timing.h"
#include "server/api/batching.h"
#include "server/api/handlers/handlers.h"
#include "server/rigs/limits.h"
#include "server/rigs/problems.h"

namespace rigcast::api {
namespace {

using SolveClock = std::chrono::steady_clock;

double solve_seconds_since(SolveClock::time_point start) {
  return std::chrono::duration<double>(SolveClock::now() - start).count();
}

// Asking the transport whether a call is cancelled takes longer than several iterations do.
ik::Cancelled asked_each_millisecond(const Call& call, SolveClock::time_point& last_asked) {
  return [&call, &last_asked] {
    if (SolveClock::now() - last_asked < std::chrono::milliseconds(1)) return false;
    last_asked = SolveClock::now();
    return call.cancelled()();
  };
}

// What a batch and a path have in common: one problem, rows of targets, and a reply with room for
// the rows of answers.
template <class Response>
class PackedIk {
 public:
  template <class Request>
  PackedIk(const state::Snapshot& now, const Request& request, std::size_t more_bytes_per_row,
           Response& response)
      : seed(*now.pose),
        targets_(request.targets().data(), request.targets().size()),
        response_(response) {
    const Skeleton& skeleton = now.skeleton();
    state::read_seeded_problem(now.stored, request.problem(), seed, problem,
                               wire::Targets::kPacked);
    if (problem.goals.empty()) refuse("rows of targets need at least one goal");
    ik::Workspace workspace;
    joints = ik::moving_joints(skeleton, problem, workspace);
    values_width = ik::packed_width(skeleton, joints);
    target_width_ = ik::target_width(problem);
    errors_width_ = 2 * problem.goals.size();
    if (targets_.size() % target_width_ != 0) {
      refuse("the {} numbers in `targets` are not whole rows; these goals take {} in each",
             targets_.size(), target_width_);
    }
    count = targets_.size() / target_width_;

    state::stamp(now, response);
    wire::write_layout(skeleton, joints, *response.mutable_joint_names(),
                       *response.mutable_layout());
    wire::write_warnings(skeleton, problem.options, joints, *response.mutable_warnings());
    std::size_t contact_bytes = 0;
    if (problem.options.collisions) {
      wire::write_omissions(*problem.options.collisions, response);
      contact_bytes = kMaxRowContactBytes;
    }
    // `reached` and `outcomes` take a byte each.
    require_rows_fit(count,
                     sizeof(double) * (values_width + errors_width_) + 2 + more_bytes_per_row,
                     response.ByteSizeLong() + contact_bytes);
    response.mutable_values()->Resize(static_cast<int>(count * values_width), 0);
    response.mutable_errors()->Resize(static_cast<int>(count * errors_width_), 0);
    outcomes_.resize(count);
    if (problem.options.collisions) contacts_.resize(count);
  }

  [[nodiscard]] std::span<const double> targets(std::size_t first, std::size_t rows) const {
    return targets_.subspan(first * target_width_, rows * target_width_);
  }

  // Threads may fill different rows at once.
  ik::Rows answers(std::size_t first, std::size_t rows) {
    return {
        {response_.mutable_values()->mutable_data() + first * values_width, rows * values_width},
        std::span(outcomes_).subspan(first, rows),
        {response_.mutable_errors()->mutable_data() + first * errors_width_, rows * errors_width_},
        contacts_.empty() ? std::span(contacts_) : std::span(contacts_).subspan(first, rows)};
  }

  void finish() {
    for (const ik::Outcome outcome : outcomes_) {
      response_.add_reached(outcome == ik::Outcome::kReached);
      response_.add_outcomes(wire::to_wire(outcome));
    }
    write_contacts();
    response_.set_seconds(solve_seconds_since(start_));
  }

  Pose seed;
  ik::Problem problem;
  std::vector<int> joints;
  std::size_t count = 0;
  std::size_t values_width = 0;

 private:
  static constexpr std::size_t kMaxRowContactBytes = 250'000;

  void write_contacts() {
    std::size_t bytes = 0;
    for (std::size_t row = 0; row < contacts_.size(); ++row) {
      if (outcomes_[row] != ik::Outcome::kCollision) continue;
      v1::RowContact& out = *response_.add_contacts();
      out.set_row(row);
      wire::write(*problem.options.collisions, contacts_[row], *out.mutable_contact());
      bytes += out.ByteSizeLong();
      if (bytes > kMaxRowContactBytes || response_.contacts_size() == collision::kMaxContacts)
        return;
    }
  }

  std::span<const double> targets_;
  Response& response_;
  std::size_t target_width_ = 0;
  std::size_t errors_width_ = 0;
  std::vector<ik::Outcome> outcomes_;
  std::vector<collision::Contact> contacts_;
  SolveClock::time_point start_ = SolveClock::now();
};

// When each step is due, before any retiming. Empty if the request does not say.
std::vector<double> given_times_s(const v1::SolveIkPathRequest& request, std::size_t steps) {
  std::vector<double> times_s(request.times().begin(), request.times().end());
  if (!times_s.empty() && times_s.size() != steps) {
    refuse("the path has {} steps and {} times; give one for each", steps, times_s.size());
  }
  planning::require_rising_times(times_s);
  if (times_s.empty() && request.problem().has_time_step()) {
    for (std::size_t step = 0; step < steps; ++step) {
      times_s.push_back(static_cast<double>(step) * request.problem().time_step());
    }
  }
  return times_s;
}

void write_timing(const Skeleton& skeleton, const std::vector<int>& joints,
                  std::vector<double> times_s, const std::optional<planning::Retiming>& retiming,
                  std::size_t steps, v1::SolveIkPathResponse& response) {
  const std::span<const double> values(response.values().data(), response.values().size());
  const std::size_t width = ik::packed_width(skeleton, joints);
  const planning::Waypoints waypoints{joints, steps, [&](std::size_t step, std::span<double> pose) {
                                        ik::unpack(skeleton, joints,
                                                   values.subspan(step * width, width), pose);
                                      }};
  response.set_min_time_step(planning::min_time_step_s(skeleton, waypoints));
  if (retiming) times_s = planning::retime(skeleton, waypoints, times_s, *retiming);
  response.mutable_times()->Add(times_s.begin(), times_s.end());
  if (!times_s.empty()) wire::write_peak_speed(skeleton, waypoints, times_s, response);
}

}  // namespace

void solve_ik(const Call& call, const state::Snapshot& now, const v1::SolveIkRequest& request,
              v1::SolveIkResponse& response) {
  // Setting up afresh would take several times as long as solving an arm.
  thread_local ik::Workspace workspace;
  thread_local ik::Problem problem;
  thread_local ik::Answer answer;

  const Skeleton& skeleton = now.skeleton();
  Pose seed = *now.pose;
  state::read_seeded_problem(now.stored, request, seed, problem);
  const SolveClock::time_point start = SolveClock::now();
  SolveClock::time_point last_asked = start;
  ik::solve(skeleton, problem, seed, workspace, answer, asked_each_millisecond(call, last_asked));
  response.set_seconds(solve_seconds_since(start));
  state::write_answer(skeleton, request, problem.options, answer, response);
  wire::write_warnings(skeleton, problem.options, answer.joints, *response.mutable_warnings());
  // Or this thread would keep these, and their rig, in memory.
  problem.options.styles.clear();
  problem.options.collisions.reset();
  state::stamp(now, response);
  if (response.ByteSizeLong() > state::kMaxReplyBytes) {
    fail(ErrorCode::kResourceExhausted,
         "the answer does not fit in a reply; move fewer joints, or ask for fewer solutions or no "
         "trace");
  }
}

void batch_solve_ik(const Call& call, const state::Snapshot& now,
                    const v1::BatchSolveIkRequest& request, v1::BatchSolveIkResponse& response) {
  PackedIk packed(now, request, 0, response);
  const std::span<const double> seeds(request.seeds().data(), request.seeds().size());
  if (!seeds.empty() && seeds.size() != packed.count * packed.values_width) {
    refuse("`seeds` has {} numbers, and {} rows need {} each", seeds.size(), packed.count,
           packed.values_width);
  }
  const std::size_t seed_width = seeds.empty() ? 0 : packed.values_width;
  run_batch(packed.count, RowOrder::kAny, call.cancelled(), [&]() -> RowWorker {
    return [&, workspace = std::make_shared<ik::Workspace>()](std::size_t first, std::size_t rows,
                                                              const ik::Cancelled& stopped) {
      const ik::Batch slice{packed.targets(first, rows),
                            seeds.subspan(first * seed_width, rows * seed_width), first};
      ik::solve_batch(now.skeleton(), packed.problem, packed.seed, slice, *workspace,
                      packed.answers(first, rows), stopped);
    };
  });
  packed.finish();
}

void solve_ik_path(const Call& call, const state::Snapshot& now,
                   const v1::SolveIkPathRequest& request, v1::SolveIkPathResponse& response) {
  constexpr std::size_t kBytesPerBreak = 3;
  const bool timed =
      !request.times().empty() || request.has_retime() || request.problem().has_time_step();
  PackedIk packed(now, request, kBytesPerBreak + (timed ? sizeof(double) : 0), response);
  const std::vector<double> times_s = given_times_s(request, packed.count);
  std::optional<planning::Retiming> retiming;
  if (request.has_retime()) retiming = wire::read_retiming(request.retime());
  ik::Path path{.targets = packed.targets(0, packed.count), .times_s = times_s};
  if (request.has_max_step()) path.max_step_rad = request.max_step();
  run_batch(packed.count, RowOrder::kInSequence, call.cancelled(), [&]() -> RowWorker {
    return [&](std::size_t first, std::size_t rows, const ik::Cancelled& stopped) {
      ik::Workspace workspace;
      const ik::PathReport report =
          ik::solve_path(now.skeleton(), packed.problem, packed.seed, path, workspace,
                         packed.answers(first, rows), stopped);
      response.mutable_breaks()->Add(report.breaks.begin(), report.breaks.end());
      response.set_iterations(report.iterations);
    };
  });
  if (packed.problem.options.collisions && !response.breaks().empty()) {
    response.add_warnings(
        fmt::format("the path jumps at step {}, and a jump may pass through things; ask for a "
                    "local search, or plan a motion",
                    response.breaks(0)));
  }
  write_timing(now.skeleton(), packed.joints, times_s, retiming, packed.count, response);
  packed.finish();
}

}  // namespace rigcast::api
