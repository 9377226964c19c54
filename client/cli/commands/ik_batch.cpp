#include <algorithm>
#include <utility>

#include "client/batch.h"
#include "client/cli/commands/batches.h"
#include "client/cli/flags/goals.h"
#include "client/cli/flags/joint_columns.h"
#include "client/cli/flags/target_columns.h"
#include "client/cli/flags/timing.h"
#include "client/cli/output/contacts.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

// Both kinds of reply have the same packed fields.
template <class Reply>
std::vector<std::string> answer_header(const Reply& reply, const v1::SolveIkRequest& problem) {
  std::vector<std::string> header;
  for (const v1::JointLayout& joint : reply.layout()) {
    for (std::string& name : column_names(joint)) header.push_back(std::move(name));
  }
  header.emplace_back("outcome");
  for (int goal = 1; goal <= problem.goals_size(); ++goal) {
    const std::string suffix = problem.goals_size() > 1 ? fmt::format("_{}", goal) : "";
    header.push_back("position_error" + suffix);
    header.push_back("rotation_error" + suffix);
  }
  if (problem.has_collisions()) header.emplace_back("in_the_way");
  return header;
}

template <class Reply>
std::vector<std::string> answer_row(const Invocation& in, const RigLayout& rig,
                                    const v1::SolveIkRequest& problem, const Reply& reply,
                                    int row) {
  std::vector<std::string> cells;
  const int width = reply.values_size() / reply.reached_size();
  for (const v1::JointLayout& joint : reply.layout()) {
    for (int i = 0; i < static_cast<int>(joint.width()); ++i) {
      const double value = reply.values(row * width + joint.offset() + i);
      cells.push_back(fmt::to_string(value / rig.unit(joint, i)));
    }
  }
  cells.push_back(show_outcome(reply.outcomes(row)));
  const int errors = reply.errors_size() / reply.reached_size();
  for (int i = 0; i < errors; ++i) {
    const double unit = i % 2 == 0 ? 1 : in.angle_unit_rad();
    cells.push_back(fmt::format("{:.3g}", reply.errors(row * errors + i) / unit));
  }
  if (!problem.has_collisions()) return cells;
  const auto named = std::ranges::lower_bound(reply.contacts(), static_cast<std::uint32_t>(row), {},
                                              &v1::RowContact::row);
  const bool is_named = named != reply.contacts().end() && std::cmp_equal(named->row(), row);
  cells.push_back(is_named ? show_pair(named->contact()) : "");
  return cells;
}

std::vector<double> read_seeds(Invocation& in, const v1::SolveIkRequest& problem,
                               std::size_t rows) {
  const CsvTable table(in, "--seeds");
  if (table.row_count() != rows) {
    refuse("{} has {} for {}", table.name(), plural(table.row_count(), "seed"),
           plural(rows, "target"));
  }
  v1::BatchSolveIkRequest no_rows;
  *no_rows.mutable_problem() = problem;
  const auto moving = in.client().call<v1::BatchSolveIkResponse>(no_rows);
  return read_joint_columns(table, {moving.layout().begin(), moving.layout().end()});
}

int report_reached(std::size_t reached, std::size_t rows, bool incomplete) {
  print_note(fmt::format("reached {} of {}", reached, plural(rows, "target")));
  return reached == rows && !incomplete ? 0 : kExitNotReached;
}

// A column that cannot be the steps' times is left alone, and noted like any other that is unused.
std::vector<double> take_times(CsvTable& table) {
  try {
    const auto column = table.find_column("time");
    if (!column) return {};
    const std::vector<double> times = table.numbers({*column});
    if (std::ranges::adjacent_find(times, std::greater_equal<>()) != times.end()) return {};
    return table.take_times_s();
  } catch (const Error&) {
    return {};
  }
}

void print_path_csv(Invocation& in, const v1::SolveIkRequest& problem,
                    const v1::SolveIkPathResponse& reply) {
  const RigLayout rig(in);
  std::vector<std::string> header = answer_header(reply, problem);
  header.emplace_back("break");
  if (in.has("--retime")) header.emplace_back("time");
  print_csv_row(header);
  for (int row = 0; row < reply.reached_size(); ++row) {
    std::vector<std::string> cells = answer_row(in, rig, problem, reply, row);
    const auto step = static_cast<std::uint32_t>(row);
    cells.emplace_back(std::ranges::binary_search(reply.breaks(), step) ? "1" : "0");
    if (in.has("--retime")) cells.push_back(fmt::to_string(reply.times(row)));
    print_csv_row(cells);
  }
}

void print_path_speed(const v1::SolveIkPathResponse& reply) {
  print_peak_speed(reply.peak_speed());
  if (reply.times().empty() && reply.min_time_step() > 0) {
    print_note(
        fmt::format("to keep the speed limits, even steps must be {:.3g} s apart; see --retime",
                    reply.min_time_step()));
  }
  print_warnings(reply.warnings());
}

}  // namespace

int run_ik_batch(Invocation& in, v1::SolveIkRequest problem) {
  const CsvTable table(in, "--csv");
  const std::vector<double> targets = read_targets(table, problem);
  const RigLayout rig(in);
  v1::BatchSolveIkRequest request;
  *request.mutable_problem() = problem;
  request.mutable_targets()->Assign(targets.begin(), targets.end());
  if (in.has("--seeds")) {
    const std::vector<double> seeds = read_seeds(in, problem, table.row_count());
    request.mutable_seeds()->Assign(seeds.begin(), seeds.end());
  }

  std::size_t reached = 0;
  bool warned = false;
  bool incomplete = false;
  {
    PiecePrinter printer(in, table.row_count());
    const auto on_piece = [&](const v1::BatchSolveIkResponse& piece) {
      if (!std::exchange(warned, true)) print_warnings(piece.warnings());
      incomplete = incomplete || piece.incomplete();
      reached += std::ranges::count(piece.reached(), true);
      printer.print(piece, piece.reached_size(), [&](bool with_header) {
        if (with_header) print_csv_row(answer_header(piece, problem));
        for (int row = 0; row < piece.reached_size(); ++row) {
          print_csv_row(answer_row(in, rig, problem, piece, row));
        }
      });
    };
    client::solve_ik_batch(in.client(), std::move(request), table.row_count(), on_piece);
  }
  return report_reached(reached, table.row_count(), incomplete);
}

int run_ik_path(Invocation& in, v1::SolveIkRequest problem,
                const std::optional<v1::Retiming>& retiming) {
  CsvTable table(in, "--path");
  const std::vector<double> times_s = take_times(table);
  const std::vector<double> targets = read_targets(table, problem);
  v1::SolveIkPathRequest request;
  *request.mutable_problem() = problem;
  request.mutable_targets()->Assign(targets.begin(), targets.end());
  request.mutable_times()->Assign(times_s.begin(), times_s.end());
  if (retiming) *request.mutable_retime() = *retiming;
  if (in.has("--max-step")) request.set_max_step(in.number("--max-step") * in.angle_unit_rad());
  const auto reply = in.client().call<v1::SolveIkPathResponse>(request);

  if (in.json()) {
    print_json(reply);
  } else {
    print_path_csv(in, problem, reply);
  }
  print_path_speed(reply);
  if (!reply.breaks().empty()) {
    print_note(fmt::format("the path has {}, the first at line {} of {}",
                           plural(reply.breaks_size(), "break"), table.line_of(reply.breaks(0)),
                           table.name()));
  }
  return report_reached(std::ranges::count(reply.reached(), true), table.row_count(),
                        reply.incomplete());
}

}  // namespace rigcast::cli
