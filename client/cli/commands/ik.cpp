#include "client/cli/command.h"
#include "client/cli/commands/batches.h"
#include "client/cli/flags/goals.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/timing.h"
#include "client/cli/joints.h"
#include "client/cli/output/contacts.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::cli {
namespace {

// `labels` has one entry for each of the answer's goals.
void print_verdict(const Invocation& in, const v1::SolveIkResponse& answer,
                   const std::vector<std::string>& labels) {
  const std::string blocking = fmt::to_string(fmt::join(answer.blocking_joints(), ", "));
  print_line(fmt::format("{}{} ({}, {:.3g} ms)", show_outcome(answer.outcome()),
                         blocking.empty() ? "" : "; held back by " + blocking,
                         plural(answer.iterations(), "iteration"), 1e3 * answer.seconds()));
  for (const std::string& loop : answer.open_loops())
    print_line(fmt::format("loop '{}' is open", loop));
  for (const v1::Contact& contact : answer.contacts()) {
    print_line(
        fmt::format("{}: {}", answer.colliding() ? "colliding" : "in the way", show_pair(contact)));
  }
  Table table({"GOAL", "OUTCOME", "DISTANCE LEFT", "ANGLE LEFT"});
  for (int i = 0; i < answer.goals_size(); ++i) {
    const v1::GoalResult& goal = answer.goals(i);
    table.add({labels.at(i), show_outcome(goal.outcome()),
               fmt::format("{:.3g}", goal.position_error()),
               fmt::format("{:.3g}", goal.rotation_error() / in.angle_unit_rad())});
  }
  if (answer.has_style()) {
    const v1::MapPoint& point = answer.style().map_point();
    print_line(fmt::format("at {:.3f},{:.3f} on the style's map", point.x(), point.y()));
  }
  if (answer.goals().empty()) return;
  print_line("");
  table.print();
}

void print_solutions(const RigLayout& rig, const v1::SolveIkResponse& answer) {
  Table::Row heading = {"JOINT"};
  for (int i = 1; i <= answer.solutions_size(); ++i)
    heading.push_back(fmt::format("SOLUTION {}", i));
  Table table(heading);
  for (const std::string& joint : rig.in_order(answer.joints())) {
    Table::Row row = {joint};
    for (const v1::IkSolution& solution : answer.solutions()) {
      row.push_back(rig.show_value(joint, solution.joints().at(joint)));
    }
    table.add(std::move(row));
  }
  table.print();
}

void print_answer(Invocation& in, const v1::SolveIkResponse& answer,
                  const std::vector<std::string>& labels) {
  print_verdict(in, answer, labels);
  print_line("");
  const RigLayout rig(in);
  if (answer.solutions().empty()) {
    rig.print_values(answer.joints());
  } else {
    print_solutions(rig, answer);
  }
  if (answer.trace().empty()) return;
  Table trace({"STEP", "ERROR"});
  for (int i = 0; i < answer.trace_size(); ++i) {
    trace.add({fmt::to_string(i), fmt::format("{:.3e}", answer.trace(i))});
  }
  print_line("");
  trace.print();
}

std::vector<std::string> goal_labels(const Invocation& in, const v1::SolveIkRequest& problem) {
  std::vector<std::string> labels;
  for (const v1::Goal& goal : problem.goals()) {
    labels.push_back(show_goal(goal, in.angle_unit_rad()));
  }
  return labels;
}

v1::SolveIkResponse solve_only(Invocation& in, const v1::SolveIkRequest& problem) {
  auto answer = in.client().call<v1::SolveIkResponse>(problem);
  print_warnings(answer.warnings());
  if (in.json()) {
    print_json(answer);
  } else {
    print_answer(in, answer, goal_labels(in, problem));
  }
  return answer;
}

v1::SolveIkResponse solve_and_apply(Invocation& in, const v1::SolveIkRequest& problem) {
  auto request = in.request<v1::ApplyIkRequest>();
  *request.mutable_problem() = problem;
  request.set_only_if_reached(in.has("--only-if-reached"));
  const auto reply = in.client().call<v1::ApplyIkResponse>(request);
  print_warnings(reply.answer().warnings());
  if (!in.json()) {
    std::vector<std::string> labels = goal_labels(in, problem);
    for (const std::string& pin : reply.pins()) labels.push_back("pin " + pin);
    print_answer(in, reply.answer(), labels);
    print_line("");
  }
  report_change(in, reply, reply.applied() ? "applied" : "not applied", reply.revision());
  return reply.answer();
}

int run_ik(Invocation& in) {
  for (const char* flag : {"--only-if-reached", "--expected-revision", "--request-id"}) {
    in.need(flag, "--apply");
  }
  in.need("--seeds", "--csv");
  in.need("--max-step", "--path");
  in.need("--retime", "--path");
  const std::optional<v1::Retiming> retiming = read_retiming(in);
  in.exclude("--csv", {"--path", "--apply", "--solutions", "--trace"});
  in.exclude("--path", {"--apply", "--solutions", "--trace"});

  v1::SolveIkRequest problem = read_problem(in);
  const bool prefers_a_pose =
      !problem.posture().empty() || problem.has_style() || problem.natural();
  if (problem.goals().empty() && (!prefers_a_pose || in.has("--csv") || in.has("--path"))) {
    refuse("name a node and its goal, as in 'rigcast ik arm tool --position 0.4,0,0.3'");
  }
  if (in.has("--csv")) return run_ik_batch(in, std::move(problem));
  if (in.has("--path")) return run_ik_path(in, std::move(problem), retiming);

  for (const v1::Goal& goal : problem.goals()) {
    if (target_shape(goal).width() == 0) {
      refuse("give '{}' a goal, such as --position X,Y,Z; see 'rigcast ik --help'", goal.node());
    }
  }
  if (in.has("--solutions")) {
    problem.set_max_solutions(parse_small_count(in.text("--solutions"), "--solutions"));
  }
  problem.set_with_trace(in.has("--trace"));
  const v1::SolveIkResponse answer =
      in.has("--apply") ? solve_and_apply(in, problem) : solve_only(in, problem);
  return answer.outcome() == v1::OUTCOME_REACHED && !answer.incomplete() ? 0 : kExitNotReached;
}

}  // namespace

Commands ik_commands() {
  return {{"ik",
           "Find joint values that meet goals; exits with 3 if one is not reached",
           rig_parameter() + goal_parameters() + solver_parameters() +
               Parameters{
                   {"--seed JOINT=NUMBERS...", "Start from this value. Default: the current one"},
                   {"--search SEARCH", "nearest (the default), local or fastest"},
                   {"--solutions N", "List up to N distinct solutions, nearest first"},
                   {"--trace", "List the error at each iteration"},
                   {"--csv FILE", "Solve each row of targets on its own; - is standard input"},
                   {"--seeds FILE", "With --csv: a row of joint values to start each from"},
                   {"--path FILE", "Follow the rows of targets, each from the one before"},
                   {"--max-step ANGLE", "A larger turn breaks the path. Default: 0.5 radians"}} +
               retiming_parameters() +
               Parameters{{"--apply", "Make the answer the rig's pose, honouring its pins"},
                          {"--only-if-reached", "Apply nothing unless every goal is reached"}} +
               change_parameters(),
           {"ik arm tool --position 0.4,0.1,0.3 --apply",
            "ik ur5 tool0 --position 0.4,0.2,0.3 --rpy 180,0,0 --degrees --solutions 8",
            "ik man hand --position 0.3,0.2,1.2 --and head --aim 2,0,1.6 --axis x --priority 1",
            "ik man left_hand --position 0.3,0.2,1.2 --style walk --blend zombie=0.7",
            "ik arm tool --position 0.4,0,0.1 --obstacle table:box=1,1,0.1@0.7,0,0",
            "ik arm tool --csv targets.csv > answers.csv",
            "ik arm tool --path circle.csv --retime 5 > trajectory.csv"},
           run_ik}};
}

}  // namespace rigcast::cli
