#include "common/planning/plan.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/pose.h"
#include "common/planning/rrt_connect.h"
#include "common/planning/shortening.h"

namespace rigcast::planning {
namespace {

constexpr std::size_t kMaxEndContacts = 16;
// Of the iterations: for the search in which only the joints that differ move.
constexpr int kIterationsPerFewJointsIteration = 16;
constexpr int kOtherGoalPoses = 6;

bool changes(const SkeletonJoint& joint, const Pose& a, const Pose& b) {
  return !std::ranges::equal(std::span(a).subspan(joint.offset, joint.width),
                             std::span(b).subspan(joint.offset, joint.width));
}

// In order, and with all the joints of any linkage that they are in.
std::vector<int> with_linkages(const Skeleton& skeleton, std::vector<int> joints) {
  std::erase_if(joints, [&](int joint) { return skeleton.joints[joint].width == 0; });
  for (const LoopGroup& group : loop_groups(skeleton)) {
    if (std::ranges::find_first_of(joints, group.joints) == joints.end()) continue;
    joints.insert(joints.end(), group.joints.begin(), group.joints.end());
  }
  std::ranges::sort(joints);
  joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
  return joints;
}

int iteration_budget(const PlanOptions& options) {
  if (options.max_iterations < 0 || options.max_iterations > kMaxPlanIterations) {
    refuse("max_iterations is {}; the most is {}", options.max_iterations, kMaxPlanIterations);
  }
  return options.max_iterations > 0 ? options.max_iterations : kDefaultPlanIterations;
}

void require_plannable(const Skeleton& skeleton, std::span<const int> joints, const Pose& start,
                       const Pose& goal) {
  if (ik::packed_width(skeleton, joints) > kMaxPlannedNumbers) {
    refuse("a plan may move joints with {} numbers in all, not {}", kMaxPlannedNumbers,
           ik::packed_width(skeleton, joints));
  }
  for (const auto& [name, pose] : {std::pair("start", &start), {"goal", &goal}}) {
    try {
      for (const int joint : joints) require_within_limits(skeleton.joints[joint], *pose);
      require_closed_loops(skeleton, *pose);
    } catch (const Error& error) {
      fail(error.code(), "the {}: {}", name, error.what());
    }
  }
}

class Planner {
 public:
  Planner(const collision::Scene& scene, const Pose& start, const PlanOptions& options,
          const collision::Cancelled& cancelled)
      : skeleton_(scene.skeleton()),
        checker_(scene, cancelled),
        start_(start),
        budget_(iteration_budget(options)),
        retiming_(options.retiming.value_or(default_retiming(skeleton_))) {}

  // Whether an end collides, which then settles the plan.
  bool is_stuck(const Pose& end, PlanOutcome outcome) {
    if (!checker_.collides(end)) return false;
    plan.outcome = outcome;
    plan.contacts = checker_.contacts(kMaxEndContacts).contacts;
    return true;
  }

  // Spends no more than a share of the iterations that are left.
  bool find_way(const Pose& goal, double share) {
    std::vector<int> changed = plan.joints;
    std::erase_if(changed,
                  [&](int joint) { return !changes(skeleton_.joints[joint], start_, goal); });
    changed = with_linkages(skeleton_, std::move(changed));
    const int iterations = static_cast<int>(share * (budget_ - plan.iterations));
    const int first_try = changed.size() < plan.joints.size()
                              ? iterations / kIterationsPerFewJointsIteration
                              : iterations;
    const bool found =
        search(changed, goal, first_try) ||
        (first_try < iterations && search(plan.joints, goal, iterations - first_try));
    plan.outcome = found ? PlanOutcome::kFound : PlanOutcome::kNoWayFound;
    return found;
  }

  Plan plan;

 private:
  bool search(std::span<const int> joints, const Pose& goal, int iterations) {
    Space space(checker_, joints, start_, goal);
    std::vector<State> way{space.state_of(start_), space.state_of(goal)};
    if (joints.empty()) {
      way.pop_back();
    } else if (!space.is_way_free(way.front(), way.back())) {
      int left = iterations;
      way = connect_by_trees(space, way.front(), way.back(), left);
      plan.iterations += iterations - left;
      if (way.empty()) return false;
      shorten(space, way);
    }
    write_rows(space, way);
    return true;
  }

  void write_rows(Space& space, const std::vector<State>& way) {
    const std::size_t width = ik::packed_width(skeleton_, plan.joints);
    std::size_t rows = 0;
    const auto add_row = [&](const State& state) {
      plan.values.resize(++rows * width);
      ik::pack(skeleton_, plan.joints, space.pose_of(state), std::span(plan.values).last(width));
      return true;
    };
    add_row(way.front());
    for (std::size_t next = 1; next < way.size(); ++next) {
      space.follow(way[next - 1], way[next], add_row);
      plan.length_rad += space.distance(way[next - 1], way[next]);
    }
    plan.times_s.resize(rows);
    plan.times_s = retime(skeleton_, plan.waypoints(skeleton_), {}, retiming_);
  }

  const Skeleton& skeleton_;
  collision::Checker checker_;
  const Pose& start_;
  int budget_;
  Retiming retiming_;
};

}  // namespace

Waypoints Plan::waypoints(const Skeleton& skeleton) const {
  const std::size_t width = ik::packed_width(skeleton, joints);
  return {joints, times_s.size(),
          [this, &skeleton, width](std::size_t row, std::span<double> pose) {
            ik::unpack(skeleton, joints, std::span(values).subspan(row * width, width), pose);
          }};
}

Retiming default_retiming(const Skeleton& skeleton) {
  constexpr double kTurnRadPerS2 = 4;
  return {kTurnRadPerS2, skeleton.size};
}

Plan plan_to_pose(const collision::Scene& scene, const Pose& start, const Pose& goal,
                  std::vector<int> joints, const PlanOptions& options,
                  const collision::Cancelled& cancelled) {
  Planner planner(scene, start, options, cancelled);
  planner.plan.joints = with_linkages(scene.skeleton(), std::move(joints));
  require_plannable(scene.skeleton(), planner.plan.joints, start, goal);
  if (!planner.is_stuck(start, PlanOutcome::kStartCollides) &&
      !planner.is_stuck(goal, PlanOutcome::kGoalCollides)) {
    planner.find_way(goal, 1);
  }
  return std::move(planner.plan);
}

Plan plan_to_goals(const ik::Problem& problem, const Pose& start, const PlanOptions& options,
                   const collision::Cancelled& cancelled) {
  const Skeleton& skeleton = problem.options.collisions->skeleton();
  Planner planner(*problem.options.collisions, start, options, cancelled);
  Plan& plan = planner.plan;
  ik::Workspace workspace;
  plan.joints = ik::moving_joints(skeleton, problem, workspace);
  require_plannable(skeleton, plan.joints, start, start);
  if (planner.is_stuck(start, PlanOutcome::kStartCollides)) return std::move(plan);

  ik::Answer nearest;
  ik::solve(skeleton, problem, start, workspace, nearest, cancelled);
  plan.ik_outcome = nearest.outcome;
  if (nearest.outcome != ik::Outcome::kReached) {
    plan.outcome = nearest.outcome == ik::Outcome::kCollision ? PlanOutcome::kGoalCollides
                                                              : PlanOutcome::kGoalNotReached;
    plan.contacts = nearest.contacts;
    return std::move(plan);
  }
  // A style allows of one answer only.
  const bool has_others = problem.options.styles.empty();
  if (planner.find_way(nearest.pose, has_others ? 0.25 : 1) || !has_others) return std::move(plan);

  ik::Problem listing = problem;
  listing.options.max_solutions = kOtherGoalPoses;
  ik::Answer others;
  ik::solve(skeleton, listing, start, workspace, others, cancelled);
  for (std::size_t left = others.solutions.size(); left > 0; --left) {
    ik::unpack(skeleton, others.joints,
               others.solutions[(others.solutions.size() - left + 1) % others.solutions.size()],
               others.pose);
    if (planner.find_way(others.pose, 1.0 / static_cast<double>(left))) break;
  }
  return std::move(plan);
}

std::vector<int> joints_for_whole_pose(const Skeleton& skeleton, const Pose& start,
                                       const Pose& goal) {
  const int count = static_cast<int>(skeleton.nodes.size());
  const auto joint_of = [&](int node) {
    return skeleton.nodes[node].joint < 0 ? nullptr : &skeleton.joints[skeleton.nodes[node].joint];
  };
  std::vector<bool> at_or_above(count);
  for (int node = count - 1; node >= 0; --node) {
    if (joint_of(node) != nullptr && changes(*joint_of(node), start, goal))
      at_or_above[node] = true;
    if (at_or_above[node] && skeleton.nodes[node].parent >= 0)
      at_or_above[skeleton.nodes[node].parent] = true;
  }
  std::vector<int> joints;
  int changed_subtree_end = 0;
  for (int node = 0; node < count; ++node) {
    const SkeletonJoint* joint = joint_of(node);
    if (joint == nullptr || joint->width == 0) continue;
    const bool changed = changes(*joint, start, goal);
    if (changed)
      changed_subtree_end = std::max(changed_subtree_end, skeleton.nodes[node].subtree_end);
    // A gripper's slides, and whatever carries a whole body, are no part of a limb.
    const bool turns = joint->dofs <= 3 && joint->kind != JointKind::kPrismatic &&
                       joint->kind != JointKind::kPlanar;
    if (changed || (turns && (at_or_above[node] || node < changed_subtree_end)))
      joints.push_back(skeleton.nodes[node].joint);
  }
  return joints;
}

}  // namespace rigcast::planning
