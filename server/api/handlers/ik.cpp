#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ik/solve.h"
#include "rigcast/v1/ik_service.grpc.pb.h"
#include "rpc/batching.h"
#include "rpc/call.h"
#include "rpc/services.h"
#include "state/limits.h"
#include "state/problems.h"
#include "wire/ik.h"
#include "wire/pose.h"

namespace rigcast::rpc {
namespace {

using SolveClock = std::chrono::steady_clock;

double solve_seconds_since(SolveClock::time_point start) {
  return std::chrono::duration<double>(SolveClock::now() - start).count();
}

// Asking gRPC whether a call is cancelled takes longer than several iterations do.
ik::Cancelled asked_each_millisecond(const Call& call, SolveClock::time_point& last_asked) {
  return [&call, &last_asked] {
    if (SolveClock::now() - last_asked < std::chrono::milliseconds(1)) return false;
    last_asked = SolveClock::now();
    return call.cancelled()();
  };
}

void answer_one(const state::Snapshot& now, const v1::SolveIkRequest& request, const Call& call,
                v1::SolveIkResponse& response) {
  // Setting up afresh would take several times as long as solving an arm.
  thread_local ik::Workspace workspace;
  thread_local ik::Problem problem;
  thread_local ik::Answer answer;

  const Skeleton& skeleton = now.skeleton();
  Pose seed = *now.pose;
  wire::read_joints(skeleton, request.seed(), seed);
  state::read_problem(now.stored, request, seed, problem);
  const SolveClock::time_point start = SolveClock::now();
  SolveClock::time_point last_asked = start;
  ik::solve(skeleton, problem, seed, workspace, answer, asked_each_millisecond(call, last_asked));
  response.set_seconds(solve_seconds_since(start));
  state::write_answer(skeleton, problem.options.styles, answer, response);
  problem.options.styles.clear();  // Or this thread would keep them, and their rig, in memory.
  state::stamp(now, response);
  if (response.ByteSizeLong() > state::kMaxReplyBytes) {
    fail(ErrorCode::kResourceExhausted,
         "the answer does not fit in a reply; move fewer joints, or ask for fewer solutions or no "
         "trace");
  }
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
    wire::read_joints(skeleton, request.problem().seed(), seed);
    state::read_problem(now.stored, request.problem(), seed, problem, wire::Targets::kPacked);
    if (problem.goals.empty()) refuse("rows of targets need at least one goal");
    ik::Workspace workspace;
    const std::vector<int> joints = ik::moving_joints(skeleton, problem, workspace);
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
    // `reached` and `outcomes` take a byte each.
    require_rows_fit(count,
                     sizeof(double) * (values_width + errors_width_) + 2 + more_bytes_per_row,
                     response.ByteSizeLong());
    response.mutable_values()->Resize(static_cast<int>(count * values_width), 0);
    response.mutable_errors()->Resize(static_cast<int>(count * errors_width_), 0);
    outcomes_.resize(count);
  }

  [[nodiscard]] std::span<const double> targets(std::size_t first, std::size_t rows) const {
    return targets_.subspan(first * target_width_, rows * target_width_);
  }

  // Threads may fill different rows at once.
  ik::Rows answers(std::size_t first, std::size_t rows) {
    return {
        {response_.mutable_values()->mutable_data() + first * values_width, rows * values_width},
        std::span(outcomes_).subspan(first, rows),
        {response_.mutable_errors()->mutable_data() + first * errors_width_, rows * errors_width_}};
  }

  void finish() {
    for (const ik::Outcome outcome : outcomes_) {
      response_.add_reached(outcome == ik::Outcome::kReached);
      response_.add_outcomes(wire::to_wire(outcome));
    }
    response_.set_seconds(solve_seconds_since(start_));
  }

  Pose seed;
  ik::Problem problem;
  std::size_t count = 0;
  std::size_t values_width = 0;

 private:
  std::span<const double> targets_;
  Response& response_;
  std::size_t target_width_ = 0;
  std::size_t errors_width_ = 0;
  std::vector<ik::Outcome> outcomes_;
  SolveClock::time_point start_ = SolveClock::now();
};

void answer_batch(const state::Snapshot& now, const v1::BatchSolveIkRequest& request,
                  const Call& call, v1::BatchSolveIkResponse& response) {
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

void answer_path(const state::Snapshot& now, const v1::SolveIkPathRequest& request,
                 const Call& call, v1::SolveIkPathResponse& response) {
  constexpr std::size_t kBytesPerBreak = 3;
  PackedIk packed(now, request, kBytesPerBreak, response);
  ik::Path path{.targets = packed.targets(0, packed.count)};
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
  packed.finish();
}

class IkHandlers final : public Handlers<v1::IkService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status SolveIk(grpc::ServerContext* context, const v1::SolveIkRequest* request,
                       v1::SolveIkResponse* response) override {
    return read(context, __func__, request->rig(),
                [&](const state::Snapshot& now, const Call& call) {
                  answer_one(now, *request, call, *response);
                });
  }

  grpc::Status BatchSolveIk(grpc::ServerContext* context, const v1::BatchSolveIkRequest* request,
                            v1::BatchSolveIkResponse* response) override {
    return read(context, __func__, request->problem().rig(),
                [&](const state::Snapshot& now, const Call& call) {
                  answer_batch(now, *request, call, *response);
                });
  }

  grpc::Status SolveIkPath(grpc::ServerContext* context, const v1::SolveIkPathRequest* request,
                           v1::SolveIkPathResponse* response) override {
    return read(context, __func__, request->problem().rig(),
                [&](const state::Snapshot& now, const Call& call) {
                  answer_path(now, *request, call, *response);
                });
  }
};

}  // namespace

Service ik_service(const Backend& backend) {
  return {v1::IkService::service_full_name(), std::make_unique<IkHandlers>(backend)};
}

}  // namespace rigcast::rpc
