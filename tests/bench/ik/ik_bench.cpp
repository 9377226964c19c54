#include "tests/bench/ik/ik_bench.h"

#include <fmt/format.h>

#include <numeric>
#include <optional>
#include <string>

#include "tests/bench/bench/table.h"
#include "tests/bench/workload/entrants.h"

namespace rigcast::bench {
namespace {

// One row of the table, and what we aim for in it. A ratio of 0 is no target.
struct Event {
  std::string name;
  Draw draw = Draw::kCold;
  bool batch = false;
  double solved = 0;
  double mean_ratio = 0;
  double p99_ratio = 0;
};

bool is_arm(const Robot& robot) { return robot.tips.size() <= 1 && !robot.floating; }

std::vector<Event> events_for(const Robot& robot) {
  if (!is_arm(robot)) {
    return {{"near mid-range", Draw::kNearMiddle, false, 0.999, 1.5},
            {"full range", Draw::kCold, false, 0.995, 1.5}};
  }
  return {{"cold", Draw::kCold, false, 0.9999, 2.5, 4},
          {"warm", Draw::kWarm, false, 1, 1},
          {"batch", Draw::kCold, true, 0.9999, 6}};
}

std::string mean_iterations(const Record& record) {
  const double total = std::reduce(record.iterations.begin(), record.iterations.end(), 0.0);
  return fmt::format("{:.1f}", total / static_cast<double>(record.iterations.size()));
}

struct Tables {
  Table ratios{{"Work", "Solved", "Mean us", "Pinocchio us", "Faster (target)", "p99 us",
                "Pinocchio p99 us", "p99 faster (target)"}};
  Table details{{"Work", "Iterations", "Pinocchio iterations", "Pinocchio solved", "AVX2 solved",
                 "AVX2 mean us", "AVX2 faster"}};
};

void run_event(const std::string& label, const Event& event, Workload& work, int passes,
               Tables& tables) {
  const auto enter = event.batch ? our_batch : our_single_solves;
  Record ours(work);
  Record narrow(work);
  Record theirs(work);
  std::vector<Contender> contenders = {enter(work, ours)};
  const simd::InstructionSet* avx2 = avx2_if_not_best();
  if (avx2 != nullptr) contenders.emplace_back(enter(work, narrow)).instruction_set = avx2;
  const std::optional<Contender> peer = pinocchio_solves(work, theirs);
  if (peer) contenders.push_back(*peer);
  const std::vector<Timing> timings = race(
      contenders, {.items = work.count, .block = event.batch ? 1000U : 250U, .passes = passes});

  const Timing& us = timings.front();
  const Timing& them = timings.back();
  const bool p99 = !event.batch;
  const auto cell = [](bool known, const std::string& text) { return known ? text : ""; };
  tables.ratios.add({label, solved_cell(judge(work, ours), event.solved), figure(us.mean_us),
                     cell(peer.has_value(), figure(them.mean_us)),
                     cell(peer.has_value(), at_least(them.mean_us / us.mean_us, event.mean_ratio)),
                     cell(p99, figure(us.p99_us)), cell(peer && p99, figure(them.p99_us)),
                     peer && p99 ? at_least(them.p99_us / us.p99_us, event.p99_ratio) : ""});
  tables.details.add(
      {label, cell(!event.batch, mean_iterations(ours)), peer ? mean_iterations(theirs) : "",
       peer ? solved_cell(judge(work, theirs)) : "", avx2 ? solved_cell(judge(work, narrow)) : "",
       avx2 ? figure(timings[1].mean_us) : "",
       avx2 && peer ? at_least(them.mean_us / timings[1].mean_us) : ""});
}

}  // namespace

void compare_with_kdl(const IkSettings& settings) {
  Table table(
      {"One cold solve", "Solved", "Mean us", "KDL solved", "KDL mean us", "Faster (target)"});
  for (const Robot& robot : settings.robots) {
    if (!is_arm(robot)) continue;
    const Skeleton skeleton = load(robot);
    Workload work(skeleton, tip_nodes(robot, skeleton), Draw::kCold, settings.targets);
    Record ours(work);
    Record theirs(work);
    const std::optional<Contender> kdl = kdl_solves(work, theirs);
    if (!kdl) {
      table.add({robot.name, "KDL has no mimic joints"});
      continue;
    }
    const std::vector<Timing> timings = race({our_single_solves(work, ours), *kdl},
                                             {.items = work.count, .passes = settings.passes});
    table.add({robot.name, solved_cell(judge(work, ours), 0.9995), figure(timings[0].mean_us),
               solved_cell(judge(work, theirs)), figure(timings[1].mean_us),
               at_least(timings[1].mean_us / timings[0].mean_us, 30)});
  }
  table.print();
}

void compare_with_pinocchio(const IkSettings& settings, bool arms, bool bodies) {
  Tables tables;
  for (const Robot& robot : settings.robots) {
    if (!(is_arm(robot) ? arms : bodies)) continue;
    const Skeleton skeleton = load(robot);
    // A body takes fifty times as long as an arm.
    const std::size_t count = is_arm(robot) ? settings.targets : (settings.targets + 4) / 5;
    for (const Event& event : events_for(robot)) {
      Workload work(skeleton, tip_nodes(robot, skeleton), event.draw, count);
      run_event(fmt::format("{}, {}", robot.name, event.name), event, work, settings.passes,
                tables);
    }
  }
  tables.ratios.print();
  tables.details.print();
}

}  // namespace rigcast::bench
