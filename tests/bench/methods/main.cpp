// How the three methods of the IK core compare, in local searches for poses of an arm.

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "common/ik/solve.h"
#include "common/kinematics/fk.h"
#include "tests/bench/bench/robots.h"
#include "tests/bench/bench/table.h"
#include "tests/support/random_rig.h"

namespace rigcast::bench {
namespace {

constexpr int kTargets = 200;
constexpr double kSeedOffsetRad = 0.3;

double median(std::vector<double> numbers) {
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

std::vector<std::string> compare(const Skeleton& arm, int tip, ik::Method method,
                                 std::string name) {
  // A trace also keeps the problem in the core.
  ik::Problem problem{{{tip}}, {.search = ik::Search::kLocal, .method = method, .trace = true}};
  ik::Workspace workspace;
  ik::Answer answer;
  test::Random random(1);
  int reached = 0;
  std::vector<double> iterations;
  std::vector<double> left_after_three;
  std::vector<double> far_gaps;
  for (int i = 0; i < kTargets; ++i) {
    Pose seed = test::random_pose(random, arm);
    const Eigen::Affine3d target = world_from_node(arm, seed, tip);
    for (double& value : seed) value += test::uniform(random, -kSeedOffsetRad, kSeedOffsetRad);
    problem.goals[0].kind = ik::PoseGoal{target.translation(), Eigen::Quaterniond(target.linear())};
    ik::solve(arm, problem, seed, workspace, answer);
    reached += answer.outcome == ik::Outcome::kReached ? 1 : 0;
    iterations.push_back(answer.iterations);
    left_after_three.push_back(answer.trace[std::min(3, answer.iterations)] / answer.trace[0]);

    problem.goals[0].kind = ik::PoseGoal{3 * arm.size * test::random_direction(random)};
    ik::solve(arm, problem, seed, workspace, answer);
    const double gap = answer.goals[0].position_error;
    ik::Problem thorough{problem.goals};
    far_gaps.push_back(gap - ik::solve(arm, thorough, answer.pose).goals[0].position_error);
  }
  const auto at_best =
      std::ranges::count_if(far_gaps, [&](double gap) { return gap < 1e-3 * arm.size; });
  return {std::move(name), fmt::format("{:.1f}%", 100.0 * reached / kTargets),
          fmt::format("{}", median(iterations)), fmt::format("{:.1e}", median(left_after_three)),
          fmt::format("{:.1f}%", 100.0 * static_cast<double>(at_best) / kTargets)};
}

void report_methods() {
  const Robot robot = standard_arms().front();
  const Skeleton arm = load(robot);
  const int tip = tip_nodes(robot, arm).front();
  fmt::print(
      "{}: {} poses, each from a seed within {} rad, and as many points far out of reach.\n\n",
      robot.name, kTargets, kSeedOffsetRad);
  Table table({"Method", "Reached", "Median iterations", "Share of error left after 3",
               "Far goal: ends at the best pose"});
  table.add(compare(arm, tip, ik::Method::kDampedLeastSquares, "Damped least squares"));
  table.add(compare(arm, tip, ik::Method::kPseudoInverse, "Pseudo-inverse"));
  table.add(compare(arm, tip, ik::Method::kJacobianTranspose, "Jacobian transpose"));
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() { rigcast::bench::report_methods(); }
