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
  Task task;
  bool batch = false;
  double solved = 0;
  double mean_ratio = 0;
  double p99_ratio = 0;
};

bool is_arm(const Robot& robot) { return robot.tips.size() <= 1 && !robot.floating; }

// A body's goals are many, and slow to judge.
std::size_t targets_for(const Robot& robot, const IkSettings& settings) {
  return is_arm(robot) ? settings.targets : (settings.targets + 4) / 5;
}

std::vector<Event> events_for(const Robot& robot) {
  using enum Draw;
  constexpr ik::Search kFastest = ik::Search::kFastest;
  if (!is_arm(robot)) {
    return {{"near", {kNearMiddle}, false, 0.999, 2.5},
            {"near, fastest", {kNearMiddle, kFastest}, false, 0.999, 2.5},
            {"near, batch", {kNearMiddle}, true, 0.999, 5},
            {"cold", {kCold}, false, 0.995, 2.5},
            {"cold, fastest", {kCold, kFastest}, false, 0.995, 2.5},
            {"cold, batch", {kCold}, true, 0.995, 5},
            {"cold, batch, fastest", {kCold, kFastest}, true, 0.995, 5}};
  }
  const ArmTargets targets = arm_targets(robot);
  return {{"cold", {kCold}, false, 0.9999, targets.cold},
          {"cold, fastest", {kCold, kFastest}, false, 0.9999, targets.cold_fastest},
          {"warm", {kWarm}, false, 1, 2, 1},
          {"batch", {kCold}, true, 0.9999, targets.batch},
          {"batch, fastest", {kCold, kFastest}, true, 0.9999, targets.batch_fastest}};
}

std::string mean_iterations(const Record& record) {
  const double total = std::reduce(record.iterations.begin(), record.iterations.end(), 0.0);
  return fmt::format("{:.1f}", total / static_cast<double>(record.iterations.size()));
}

struct Tables {
  Table ratios{{"Work", "Solved", "Mean us", "Pinocchio us", "Faster (target)", "p99 us",
                "Pinocchio p99 us", "p99 faster (target)"}};
  Table details{{"Work", "Iterations", "Pinocchio iterations", "Pinocchio solved", "Motion",
                 "Pinocchio motion"}};
};

void run_event(const std::string& label, const Event& event, Workload& work, int passes,
               Tables& tables) {
  const auto enter = event.batch ? our_batch : our_single_solves;
  Record ours(work);
  Record theirs(work);
  std::vector<Contender> contenders = {enter(work, ours)};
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
       peer ? solved_cell(judge(work, theirs)) : "", figure(work.mean_motion(ours.answers)),
       peer ? figure(work.mean_motion(theirs.answers)) : ""});
}

// A request that is timed beside the plain one, and the most that it may cost in those.
struct Variant {
  std::string name;
  Task task;
  double most_ratio = 0;
};

std::vector<Variant> variants_for(const Robot& robot) {
  using enum Request;
  if (!is_arm(robot)) {
    return {{"a tip out of reach", {Draw::kNearMiddle, ik::Search::kNearest, kFarTip}, 50}};
  }
  std::vector<Variant> variants;
  for (const ik::Search search : {ik::Search::kNearest, ik::Search::kFastest}) {
    const std::string suffix = search == ik::Search::kFastest ? ", fastest" : "";
    variants.insert(variants.end(), {{"relative" + suffix, {Draw::kCold, search, kRelative}, 1.5},
                                     {"slack" + suffix, {Draw::kCold, search, kSlack}, 1.5},
                                     {"aim" + suffix, {Draw::kCold, search, kAim}, 1.5},
                                     {"align" + suffix, {Draw::kCold, search, kAlign}, 1.5},
                                     {"posture" + suffix, {Draw::kCold, search, kPosture}, 4}});
  }
  variants.push_back({"time step, warm", {Draw::kWarm, ik::Search::kNearest, kTimeStep}, 1.5});
  return variants;
}

}  // namespace

void compare_requests(const IkSettings& settings) {
  Table table({"Request", "Solved", "Mean us", "Plain us", "Slower (at most)"});
  for (const Robot& robot : settings.robots) {
    const Skeleton skeleton = load(robot);
    const std::vector<int> tips = tip_nodes(robot, skeleton);
    const std::size_t count = targets_for(robot, settings);
    for (const auto& [name, task, most_ratio] : variants_for(robot)) {
      Workload work(skeleton, tips, task, count);
      Workload plain(skeleton, tips, {task.draw, task.search}, count);
      Record record(work);
      Record plain_record(plain);
      const std::vector<Timing> timings =
          race({our_single_solves(work, record), our_single_solves(plain, plain_record)},
               {.items = count, .passes = settings.passes});
      table.add({fmt::format("{}, {}", robot.name, name), solved_cell(judge(work, record), 0.999),
                 figure(timings[0].mean_us), figure(timings[1].mean_us),
                 at_most(timings[0].mean_us / timings[1].mean_us, most_ratio)});
    }
  }
  table.print();
}

void compare_with_kdl(const IkSettings& settings) {
  Table table(
      {"One cold solve", "Solved", "Mean us", "KDL solved", "KDL mean us", "Faster (target)"});
  for (const Robot& robot : settings.robots) {
    if (!is_arm(robot)) continue;
    const Skeleton skeleton = load(robot);
    Workload work(skeleton, tip_nodes(robot, skeleton), {}, settings.targets);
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
    for (const Event& event : events_for(robot)) {
      Workload work(skeleton, tip_nodes(robot, skeleton), event.task, targets_for(robot, settings));
      run_event(fmt::format("{}, {}", robot.name, event.name), event, work, settings.passes,
                tables);
    }
  }
  tables.ratios.print();
  tables.details.print();
}

}  // namespace rigcast::bench
