#include "server/operations/planning.h"

#include <algorithm>
#include <array>
#include <vector>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/wire/planning/plan.h"
#include "common/wire/pose.h"
#include "server/operations/named_poses.h"
#include "server/rigs/problems.h"

namespace rigcast::state {
namespace {

// Returns the joints that were named.
std::vector<int> set_joints(const Skeleton& skeleton, const wire::JointMap& joints, Pose& pose) {
  const Pose before = pose;
  std::vector<int> named = wire::read_joints(skeleton, joints, pose);
  ik::close_loops_or_fail(skeleton, before, named, pose);
  return named;
}

}  // namespace

PlannedMotion plan_motion(const journal::AssetStore& assets, const Contents& stored,
                          const Pose& current, const v1::PlanMotionRequest& request,
                          const collision::Cancelled& cancelled) {
  const std::array given{!request.goal().empty(), !request.goal_pose().empty(),
                         request.has_problem()};
  if (std::ranges::count(given, true) != 1) refuse("give one of goal, goal_pose and problem");
  const Skeleton& skeleton = stored.skeleton();
  const planning::PlanOptions options = wire::read_plan_options(request);
  PlannedMotion motion{read_scene(stored.structure, request.collisions()), current};
  set_joints(skeleton, request.start(), motion.start);

  if (request.has_problem()) {
    ik::Problem problem;
    read_problem(stored, request.problem(), motion.start, problem);
    problem.options.collisions = motion.scene;
    problem.options.time_step_s.reset();
    problem.options.max_solutions = 0;
    motion.plan = planning::plan_to_goals(problem, motion.start, options, cancelled);
    return motion;
  }
  Pose goal = motion.start;
  std::vector<int> joints = set_joints(skeleton, request.goal(), goal);
  if (!request.goal_pose().empty()) {
    goal = read_named_pose(assets, with_pose(stored, motion.start), request.goal_pose());
    ik::close_loops(skeleton, motion.start, goal, cancelled);
    joints = planning::joints_for_whole_pose(skeleton, motion.start, goal);
  }
  motion.plan =
      planning::plan_to_pose(*motion.scene, motion.start, goal, joints, options, cancelled);
  return motion;
}

}  // namespace rigcast::state
