// Collision checks, collision-free IK and planning, beside FCL, OMPL, and Pinocchio with Coal.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "common/ik/solve.h"
#include "common/kinematics/joint_motion.h"
#include "common/planning/plan.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/collision/ompl_peer.h"
#include "tests/harness/process.h"
#include "tests/support/paths.h"
#include "tests/support/random_rig.h"

namespace rigcast::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPoses = 2000;
constexpr std::array kTableSize{0.6, 1.2, 0.05};
constexpr std::array kTablePosition{0.65, 0.0, 0.175};

// A conda prefix with pinocchio and example-robot-data, or empty.
fs::path coal_prefix() {
  const char* given = std::getenv("RIGCAST_COAL");
  return given != nullptr ? given : "";
}

struct CoalResult {
  double mean_us = 0;
  std::vector<bool> hits;
};

std::optional<CoalResult> run_coal(const SolidRobot& robot, const std::vector<Pose>& poses) {
  if (coal_prefix().empty()) return std::nullopt;
  const std::string urdf = robot.urdf;
  nlohmann::json job{{"urdf", urdf},
                     {"srdf", robot.srdf},
                     {"share", urdf.substr(0, urdf.rfind("example-robot-data"))},
                     {"table_size", kTableSize},
                     {"table_position", kTablePosition}};
  for (const SkeletonJoint& joint : robot.skeleton->joints) {
    if (!is_scalar(joint.kind)) continue;
    job["joints"].push_back(joint.name);
    for (std::size_t row = 0; row < poses.size(); ++row)
      job["rows"][row].push_back(scalar_value(joint, poses[row]));
  }
  const test::TempDir folder;
  const test::Finished ran = test::run({coal_prefix() / "bin/python",
                                        test::source_dir() / "tests/bench/collision/coal_peer.py",
                                        folder.write("job.json", job.dump())});
  if (ran.status != 0) throw std::runtime_error(ran.err);
  std::istringstream words(ran.out);
  CoalResult result;
  words >> result.mean_us;
  for (int hit = 0; words >> hit;) result.hits.push_back(hit != 0);
  return result;
}

std::vector<std::string> race_checks(const std::string& name, const SolidRobot& robot,
                                     double coal_target, double fcl_target) {
  const collision::Scene scene(
      robot.model,
      {{"table",
        {Box{Eigen::Vector3d(kTableSize.data())},
         Eigen::Affine3d(Eigen::Translation3d(Eigen::Vector3d(kTablePosition.data())))}}});
  test::Random random(1);
  std::vector<Pose> poses;
  while (poses.size() < kPoses) poses.push_back(test::random_pose(random, *robot.skeleton));
  collision::Checker checker(scene);
  FclChecker fcl(robot);
  fcl.set_obstacles(scene);
  std::vector<bool> ours(kPoses);
  std::vector<bool> theirs(kPoses);
  const std::vector<Timing> timings =
      race({{.one = [&](std::size_t i) { ours[i] = checker.collides(poses[i]); }},
            {.one = [&](std::size_t i) { theirs[i] = fcl.collides(poses[i]); }}},
           {.items = kPoses});
  const std::optional<CoalResult> coal = run_coal(robot, poses);
  for (std::size_t i = 0; i < kPoses; ++i) {
    if (!ours[i] && (theirs[i] || (coal && coal->hits.at(i))))
      throw std::logic_error(fmt::format("{}: pose {} is falsely free", name, i));
  }
  const auto share = [](const std::vector<bool>& hits) {
    return fmt::format("{:.1f}%", 100.0 * std::ranges::count(hits, true) / kPoses);
  };
  const double mean_us = timings[0].mean_us;
  return {name,
          share(ours),
          share(theirs),
          figure(mean_us),
          figure(timings[1].mean_us),
          at_least(timings[1].mean_us / mean_us, fcl_target),
          coal ? figure(coal->mean_us) : "",
          coal ? at_least(coal->mean_us / mean_us, coal_target) : ""};
}

std::string share_solved(std::size_t solved, std::size_t count, int target_percent) {
  const double percent = 100.0 * static_cast<double>(solved) / static_cast<double>(count);
  return fmt::format("{:.1f}% ({}%{})", percent, target_percent,
                     percent < target_percent ? ", MISSES" : "");
}

// At the best of a few passes.
template <class Work>
double time_us(Work work) {
  double best_us = kUnbounded;
  for (int pass = 0; pass < 3; ++pass) {
    const double began_us = thread_cpu_us();
    work();
    best_us = std::min(best_us, thread_cpu_us() - began_us);
  }
  return best_us;
}

void report_ik(const Skeleton& skeleton, const MotionProblems& all) {
  constexpr int kRepeats = 10;
  ik::Workspace workspace;
  ik::Answer answer;
  std::vector<double> plain_us;
  std::vector<double> free_us;
  std::size_t plain_free = 0;
  std::size_t solved = 0;
  for (const MotionProblem& given : all.problems) {
    ik::Problem problem{
        {{.node = all.tip, .kind = ik::PoseGoal{given.tip_position, given.tip_rotation}}}};
    const auto solve = [&] {
      for (int i = 0; i < kRepeats; ++i)
        ik::solve(skeleton, problem, given.start, workspace, answer);
    };
    plain_us.push_back(time_us(solve) / kRepeats);
    plain_free += collision::Checker(given.scene).collides(answer.pose) ? 0 : 1;
    problem.options.collisions = std::make_shared<const collision::Scene>(given.scene);
    free_us.push_back(time_us(solve) / kRepeats);
    solved += answer.outcome == ik::Outcome::kReached ? 1 : 0;
  }
  Table table(
      {"IK among obstacles", "Reached and free", "Median us", "p99 us", "Slower (at most)"});
  table.add({"Plain",
             fmt::format("{:.1f}%", 100.0 * static_cast<double>(plain_free) /
                                        static_cast<double>(plain_us.size())),
             figure(quantile(plain_us, 0.5)), figure(quantile(plain_us, 0.99)), ""});
  table.add({"With collisions", share_solved(solved, free_us.size(), 99),
             figure(quantile(free_us, 0.5)), figure(quantile(free_us, 0.99)),
             at_most(quantile(free_us, 0.5) / quantile(plain_us, 0.5), 10)});
  table.print();
}

void report_planning(const SolidRobot& panda, const MotionProblems& all) {
  FclChecker fcl(panda);
  std::array<std::vector<PlanResult>, 2> results;
  for (const MotionProblem& problem : all.problems) {
    planning::Plan plan;
    const double spent_us = time_us([&] {
      plan = planning::plan_to_pose(problem.scene, problem.start, problem.goal, all.joints, {});
    });
    results[0].push_back(
        {plan.outcome == planning::PlanOutcome::kFound, spent_us, plan.length_rad});
    results[1].push_back(plan_with_ompl(*panda.skeleton, all.joints, problem, fcl));
  }
  const auto of = [](const std::vector<PlanResult>& all_results, double PlanResult::*member,
                     double q) {
    std::vector<double> values;
    for (const PlanResult& result : all_results) {
      if (result.found || member == &PlanResult::time_us) values.push_back(result.*member);
    }
    return quantile(values, q);
  };
  Table table(
      {"Planning", "Solved", "Median ms", "p90 ms", "Median length, rad", "Faster (target)"});
  for (const std::vector<PlanResult>& own : results) {
    const bool ours = &own == results.data();
    const std::size_t solved = std::ranges::count(own, true, &PlanResult::found);
    const double median_us = of(own, &PlanResult::time_us, 0.5);
    table.add({ours ? "rigcast" : "OMPL with FCL",
               ours ? share_solved(solved, own.size(), 98)
                    : fmt::format("{:.1f}%", 100.0 * static_cast<double>(solved) /
                                                 static_cast<double>(own.size())),
               figure(median_us / 1000), figure(of(own, &PlanResult::time_us, 0.9) / 1000),
               figure(of(own, &PlanResult::length_rad, 0.5)),
               ours ? at_least(of(results[1], &PlanResult::time_us, 0.5) / median_us, 5) : ""});
  }
  table.print();
}

void report_collisions() {
  const fs::path models = test::data_dir().parent_path() / "models";
  if (!fs::exists(models)) {
    fmt::print(stderr, "There is no folder {}, so there is nothing to measure.\n", models.string());
    return;
  }
  const SolidRobot panda(
      test::data_dir() / "urdf/example-robot-data/robots/panda_description/urdf/panda.urdf",
      models / "srdf/panda.srdf");
  Table checks({"One check, with a table", "Colliding", "By FCL", "Mean us", "FCL us",
                "Faster (target)", "Coal us", "Faster than Coal (target)"});
  checks.add(race_checks("Panda", panda, 10, 3));
  if (!coal_prefix().empty()) {
    const fs::path talos = coal_prefix() / "share/example-robot-data/robots/talos_data";
    checks.add(race_checks(
        "Talos", SolidRobot(talos / "robots/talos_reduced.urdf", talos / "srdf/talos.srdf"), 3, 0));
  }
  checks.print();
  const MotionProblems problems =
      read_motion_problems(panda, models / "collision/mbm_panda_subset.json");
  report_ik(*panda.skeleton, problems);
  report_planning(panda, problems);
}

}  // namespace
}  // namespace rigcast::bench

int main() { rigcast::bench::report_collisions(); }
