#include "tests/bench/workload/entrants.h"

#include <algorithm>
#include <memory>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "tests/bench/peers/pinocchio_peer.h"

namespace rigcast::bench {
namespace {

struct SolverState {
  ik::Problem problem;
  Pose seed;
  ik::Workspace workspace;
  ik::Answer answer;
  std::vector<double> errors;
};

std::span<double> seeded_row(Workload& work, Record& record, std::size_t row) {
  const std::span<double> values = work.row_of(record.answers, row);
  std::ranges::copy(work.row_of(work.seeds, row), values.begin());
  return values;
}

}  // namespace

Contender our_single_solves(Workload& work, Record& record) {
  auto state = std::make_shared<SolverState>(SolverState{work.problem, work.middle});
  return {.one = [&work, &record, state](std::size_t row) {
    std::ranges::copy(work.goals(row), state->problem.goals.begin());
    ik::unpack(work.skeleton, work.joints, work.row_of(work.seeds, row), state->seed);
    ik::solve(work.skeleton, state->problem, state->seed, state->workspace, state->answer);
    ik::pack(work.skeleton, work.joints, state->answer.pose, work.row_of(record.answers, row));
    record.iterations[row] = state->answer.iterations;
    record.outcomes[row] = state->answer.outcome;
  }};
}

Contender our_batch(Workload& work, Record& record) {
  auto state = std::make_shared<SolverState>();
  state->errors.resize(work.count * 2 * work.tips.size());
  return {.many = [&work, &record, state](std::size_t first, std::size_t count) {
    const auto rows_of = [&](auto& all) {
      const std::size_t width = all.size() / work.count;
      return std::span(all).subspan(first * width, count * width);
    };
    ik::solve_batch(work.skeleton, work.problem, work.middle, {.targets = rows_of(work.targets)},
                    state->workspace,
                    {rows_of(record.answers), rows_of(record.outcomes), rows_of(state->errors)});
  }};
}

std::optional<Contender> pinocchio_solves(Workload& work, Record& record) {
  const std::shared_ptr loop = pinocchio_peer(work.skeleton, work.tips);
  if (!loop || !work.suits_peers()) return std::nullopt;
  return Contender{.one = [&work, &record, loop](std::size_t row) {
    record.iterations[row] =
        loop->solve(work.target(row), kTolerance, seeded_row(work, record, row));
  }};
}

std::optional<Contender> kdl_solves(Workload& work, Record& record) {
  auto chain = std::make_shared<KdlChain>(work.skeleton, work.tips.front());
  if (work.tips.size() > 1 || !chain->can_solve()) return std::nullopt;
  return Contender{.one = [&work, &record, chain](std::size_t row) {
    chain->solve(work.target(row), seeded_row(work, record, row));
  }};
}

double judge(Workload& work, Record& record) {
  for (std::size_t row = 0; row < work.count; ++row) {
    if (record.outcomes[row] == ik::Outcome::kReached &&
        !work.solves(row, work.row_of(record.answers, row))) {
      fail(ErrorCode::kInternal, "the answer to target {} is said to reach, but does not", row);
    }
  }
  return work.share_solved(record.answers);
}

std::string solved_cell(double share, double target) {
  const std::string cell = fmt::format("{:.2f}%", 100 * share);
  return share < target - 1e-12 ? fmt::format("{} (MISSES {:g})", cell, 100 * target) : cell;
}

}  // namespace rigcast::bench
