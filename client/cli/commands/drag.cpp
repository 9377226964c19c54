#include "client/drag.h"

#include <algorithm>

#include "client/cli/command.h"
#include "client/cli/flags/goals.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/input_lines.h"
#include "client/cli/joints.h"
#include "client/cli/output/contacts.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

bool lacks_position(const v1::Goal& goal) { return !target_shape(goal).vector; }

// A row holds either just the positions that no flag gave, or every target.
v1::SolveIkRequest with_row(v1::SolveIkRequest problem, std::span<const double> row) {
  if (std::ssize(row) != 3 * std::ranges::count_if(problem.goals(), lacks_position)) {
    fit_goals_to_width(problem, row.size());
    set_targets(problem, row);
    return problem;
  }
  for (v1::Goal& goal : *problem.mutable_goals()) {
    if (!lacks_position(goal)) continue;
    *goal.mutable_pose()->mutable_position() = to_vector(row);
    row = row.subspan(3);
  }
  return problem;
}

// Waits for the answer to the step just sent, and prints it.
void print_step(const client::Drag& drag, const std::optional<RigLayout>& rig) {
  const std::optional<v1::DragResponse> reply = drag.await_answer();
  if (!reply) return;
  if (rig) {
    std::string line = show_outcome(reply->answer().outcome());
    for (const std::string& joint : rig->in_order(reply->answer().joints())) {
      line += fmt::format("  {}: {}", joint,
                          rig->show_value(joint, reply->answer().joints().at(joint)));
    }
    print_line(line);
  } else {
    print_json(*reply);
  }
  flush_output();
}

// Returns whether the drag is to be kept.
bool send_steps(Invocation& in, InputLines& input, client::Drag& drag,
                const v1::SolveIkRequest& problem) {
  std::optional<RigLayout> rig;
  if (in.has("--joints") && !in.json()) rig.emplace(in);
  while (const auto line = input.next()) {
    if (*line == "cancel") return false;
    const std::vector<double> row = parse_numbers(*line, input.place());
    v1::DragRequest step;
    try {
      *step.mutable_problem() = with_row(problem, row);
    } catch (const Error& error) {
      refuse("{}: {}", input.place(), error.what());
    }
    step.set_with_joints(in.has("--joints"));
    drag.move(std::move(step));
    if (in.has("--joints")) {
      print_step(drag, rig);
    } else if (problem.has_time_step()) {
      // A step that was skipped would lose its share of time.
      static_cast<void>(drag.await_answer());
    }
  }
  return !InputLines::interrupted();
}

int run_drag(Invocation& in) {
  const v1::SolveIkRequest problem = read_problem(in);
  if (problem.goals().empty()) refuse("name the node to drag, as in 'rigcast drag arm tool'");

  client::Drag drag(in.client(), in.rig());
  // Dying of a signal would break the stream, and a broken stream commits.
  InputLines input([&drag] { return drag.done(); });
  if (!send_steps(in, input, drag, problem)) drag.cancel();
  if (InputLines::interrupted()) return kExitFailure;
  v1::DragResponse reply = drag.finish();
  if (const auto latest = drag.latest(); latest && latest->has_answer()) {
    *reply.mutable_answer() = latest->answer();
    *reply.mutable_pins() = latest->pins();
  }
  print_warnings(reply.answer().warnings());
  for (const v1::Contact& contact : reply.answer().contacts())
    print_note("in the way: " + show_pair(contact));
  const v1::Outcome outcome = reply.answer().outcome();
  report_change(in, reply, reply.committed() ? "dragged; " + show_outcome(outcome) : "no change",
                reply.revision());
  return reply.committed() && outcome != v1::OUTCOME_REACHED ? kExitNotReached : 0;
}

}  // namespace

Commands drag_commands() {
  return {{"drag",
           "Follow lines of X,Y,Z[,QX,QY,QZ,QW] on standard input, as one change",
           rig_parameter() + goal_parameters() + solver_parameters() +
               Parameters{{"--joints", "Solve every line, and print its joint values"}},
           {"drag arm tool < targets.txt      # the end of the input commits",
            "drag man left --and right       # six numbers a line; Ctrl-C or 'cancel' discards"},
           run_drag}};
}

}  // namespace rigcast::cli
