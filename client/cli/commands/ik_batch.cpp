#include <algorithm>

#include "cli/batches.h"
#include "cli/goals.h"
#include "cli/joint_columns.h"
#include "cli/target_columns.h"
#include "client/batch.h"
#include "model/error.h"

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
  return header;
}

template <class Reply>
std::vector<std::string> answer_row(const Invocation& in, const RigLayout& rig, const Reply& reply,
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
  return cells;
}

std::vector<double> read_seeds(Invocation& in, const RigLayout& rig,
                               const v1::SolveIkRequest& problem, std::size_t rows) {
  const CsvTable table(in.text("--seeds"));
  if (table.row_count() != rows) {
    refuse("{} has {} for {}", table.name(), plural(table.row_count(), "seed"),
           plural(rows, "target"));
  }
  v1::BatchSolveIkRequest no_rows;
  *no_rows.mutable_problem() = problem;
  const auto moving = in.client().call<v1::BatchSolveIkResponse>(no_rows);
  return read_joint_columns(table, rig, {moving.layout().begin(), moving.layout().end()});
}

int report_reached(std::size_t reached, std::size_t rows) {
  print_note(fmt::format("reached {} of {}", reached, plural(rows, "target")));
  return reached == rows ? 0 : kExitNotReached;
}

}  // namespace

int run_ik_batch(Invocation& in, v1::SolveIkRequest problem) {
  const CsvTable table(in.text("--csv"));
  const std::vector<double> targets = read_targets(table, in.angle_unit_rad(), problem);
  const RigLayout rig(in);
  v1::BatchSolveIkRequest request;
  *request.mutable_problem() = problem;
  request.mutable_targets()->Assign(targets.begin(), targets.end());
  if (in.has("--seeds")) {
    const std::vector<double> seeds = read_seeds(in, rig, problem, table.row_count());
    request.mutable_seeds()->Assign(seeds.begin(), seeds.end());
  }

  std::size_t reached = 0;
  {
    PiecePrinter printer(in, table.row_count());
    const auto on_piece = [&](const v1::BatchSolveIkResponse& piece) {
      reached += std::ranges::count(piece.reached(), true);
      printer.print(piece, piece.reached_size(), [&](bool with_header) {
        if (with_header) print_csv_row(answer_header(piece, problem));
        for (int row = 0; row < piece.reached_size(); ++row) {
          print_csv_row(answer_row(in, rig, piece, row));
        }
      });
    };
    client::solve_ik_batch(in.client(), std::move(request), table.row_count(), on_piece);
  }
  return report_reached(reached, table.row_count());
}

int run_ik_path(Invocation& in, v1::SolveIkRequest problem) {
  const CsvTable table(in.text("--path"));
  const std::vector<double> targets = read_targets(table, in.angle_unit_rad(), problem);
  v1::SolveIkPathRequest request;
  *request.mutable_problem() = problem;
  request.mutable_targets()->Assign(targets.begin(), targets.end());
  if (in.has("--max-step")) request.set_max_step(in.number("--max-step") * in.angle_unit_rad());
  const auto reply = in.client().call<v1::SolveIkPathResponse>(request);

  if (in.json()) {
    print_json(reply);
  } else {
    const RigLayout rig(in);
    std::vector<std::string> header = answer_header(reply, problem);
    header.emplace_back("break");
    print_csv_row(header);
    for (int row = 0; row < reply.reached_size(); ++row) {
      std::vector<std::string> cells = answer_row(in, rig, reply, row);
      const auto step = static_cast<std::uint32_t>(row);
      cells.emplace_back(std::ranges::binary_search(reply.breaks(), step) ? "1" : "0");
      print_csv_row(cells);
    }
  }
  if (!reply.breaks().empty()) {
    print_note(fmt::format("the path has {}, the first at line {} of {}",
                           plural(reply.breaks_size(), "break"), table.line_of(reply.breaks(0)),
                           table.name()));
  }
  return report_reached(std::ranges::count(reply.reached(), true), table.row_count());
}

}  // namespace rigcast::cli
