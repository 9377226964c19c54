#include "tests/bench/collision/ompl_peer.h"

#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <mutex>

#include "tests/bench/bench/race.h"

namespace rigcast::bench {

PlanResult plan_with_ompl(const Skeleton& skeleton, std::span<const int> joints,
                          const MotionProblem& problem, FclChecker& checker) {
  constexpr double kMostSeconds = 5;
  using OmplSpace = ompl::base::RealVectorStateSpace;
  static std::once_flag once;
  std::call_once(once, [] {
    ompl::msg::setLogLevel(ompl::msg::LOG_NONE);
    ompl::RNG::setSeed(1);
  });
  const auto space = std::make_shared<OmplSpace>();
  for (const int joint : joints)
    space->addDimension(skeleton.joints[joint].limits[0].lower,
                        skeleton.joints[joint].limits[0].upper);
  ompl::base::ScopedState<> start(space);
  ompl::base::ScopedState<> goal(space);
  for (unsigned i = 0; i < joints.size(); ++i) {
    start[i] = problem.start[skeleton.joints[joints[i]].offset];
    goal[i] = problem.goal[skeleton.joints[joints[i]].offset];
  }
  checker.set_obstacles(problem.scene);
  Pose pose = problem.start;
  ompl::geometric::SimpleSetup setup(space);
  setup.setStateValidityChecker([&](const ompl::base::State* state) {
    for (unsigned i = 0; i < joints.size(); ++i)
      pose[skeleton.joints[joints[i]].offset] = (*state->as<OmplSpace::StateType>())[i];
    return !checker.collides(pose);
  });
  setup.setStartAndGoalStates(start, goal);
  setup.setPlanner(std::make_shared<ompl::geometric::RRTConnect>(setup.getSpaceInformation()));
  setup.setup();

  const double began_us = thread_cpu_us();
  setup.solve(ompl::base::timedPlannerTerminationCondition(kMostSeconds));
  PlanResult result{setup.haveExactSolutionPath(), thread_cpu_us() - began_us};
  if (!result.found) return result;
  setup.simplifySolution();
  result.length_rad = setup.getSolutionPath().length();
  return result;
}

}  // namespace rigcast::bench
