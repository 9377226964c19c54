#include "server/live/drag_step.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "common/kinematics/pose.h"
#include "common/kinematics/travel.h"
#include "common/wire/pose.h"
#include "server/rigs/problems.h"

namespace rigcast::state {
namespace {

// Readers refuse NaN, so whatever is a number after reading into this pose came from the request.
Pose blank_pose(const Skeleton& skeleton) {
  return Pose(skeleton.rest_pose.size(), std::numeric_limits<double>::quiet_NaN());
}

std::vector<std::pair<int, double>> given_numbers(const Skeleton& skeleton,
                                                  std::span<const int> joints, const Pose& read) {
  std::vector<std::pair<int, double>> numbers;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    for (int place = joint.offset; place < joint.offset + joint.width; ++place) {
      if (!std::isnan(read[place])) numbers.emplace_back(place, read[place]);
    }
  }
  return numbers;
}

// Of the loops' joints that are not held and that moved from `before`: the one that uses most of
// its cap from `step_seed`, and how many times over.
std::pair<int, double> most_over_its_cap(const Skeleton& skeleton, const ik::Options& options,
                                         std::span<const int> held,
                                         std::span<const double> step_seed, const Pose& before,
                                         const Pose& pose) {
  std::pair worst(-1, 0.0);
  for (const SkeletonLoop& loop : skeleton.loops) {
    for (const int index : loop.joints) {
      const SkeletonJoint& joint = skeleton.joints[index];
      if (std::ranges::binary_search(held, index) ||
          std::ranges::equal(numbers_of(joint, before), numbers_of(joint, pose))) {
        continue;
      }
      const ik::JointSetting caps = ik::setting_with_caps(skeleton, options, index);
      const Travel travel = travel_between(joint, step_seed, pose);
      const double excess =
          std::fmax(travel.turn_rad / *caps.max_turn_rad, travel.slide / *caps.max_slide);
      if (excess > worst.second) worst = {index, excess};
    }
  }
  return worst;
}

}  // namespace

DragStep::DragStep(const Contents& stored, const v1::DragRequest& request) {
  const Skeleton& skeleton = stored.skeleton();
  if (!request.joints().empty()) {
    Pose read = blank_pose(skeleton);
    held_joints_ = wire::read_joints(skeleton, request.joints(), read);
    held_ = given_numbers(skeleton, held_joints_, read);
  }
  read_problem(stored, request.problem(), blank_pose(skeleton), problem_);
  ik::Options& options = problem_.options;
  posture_ =
      given_numbers(skeleton, options.posture.joints, std::exchange(options.posture.pose, {}));
  for (const int joint : held_joints_) lock_joint(joint, options);
  options.search = ik::Search::kLocal;
  options.max_solutions = 0;
  options.trace = false;
  if (options.time_step_s && !asks_anything(problem_)) {
    // Such a step may never reach the solver, which is what checks a time step.
    ik::validate(skeleton,
                 {.options = {.time_step_s = options.time_step_s, .closes_every_loop = true}});
  }
  for (const v1::Pin& pin : request.pins()) pins_.push_back(resolve_pin(skeleton, pin));
}

HoldResult DragStep::hold_joints(const Skeleton& skeleton, std::span<const double> step_seed,
                                 Pose& pose) const {
  if (held_joints_.empty()) return {};
  HoldResult result;
  Pose held = pose;
  for (const auto& [place, number] : held_) held[place] = number;
  for (const int index : held_joints_) {
    const SkeletonJoint& joint = skeleton.joints[index];
    clamp_to_limits(joint, held);
    if (!options().time_step_s) continue;
    const Travel travel = travel_between(joint, step_seed, held);
    const double needed_s = std::max(travel.turn_rad / joint.allowed_speed.turn_rad_per_s,
                                     travel.slide / joint.allowed_speed.slide_per_s);
    if (needed_s <= *options().time_step_s) continue;
    result.lagging_joints.push_back(index);
    const Pose wanted = held;
    blend_joint(joint, step_seed, wanted, *options().time_step_s / needed_s, held);
    clamp_to_limits(joint, held);
  }
  carry_loops(skeleton, step_seed, held, pose, result);
  return result;
}

// Moves `pose` toward `wanted`, as far as the joints that the loops carry along may go.
void DragStep::carry_loops(const Skeleton& skeleton, std::span<const double> step_seed,
                           const Pose& wanted, Pose& pose, HoldResult& result) const {
  constexpr int kAttempts = 8;
  constexpr double kShortOfTheCap = 0.98;
  double share = 1;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Pose held = pose;
    for (const int joint : held_joints_)
      blend_joint(skeleton.joints[joint], pose, wanted, share, held);
    result.open_loops = ik::keep_loops_closed(skeleton, pose, held_joints_, held);
    if (!result.open_loops.empty()) return;
    const auto [joint, excess] =
        most_over_its_cap(skeleton, options(), held_joints_, step_seed, pose, held);
    if (excess <= 1) {
      pose = std::move(held);
      return;
    }
    if (attempt == 0) result.lagging_joints.push_back(joint);
    share *= kShortOfTheCap / excess;
  }
}

ik::Problem DragStep::problem_from(const Pose& pose) const {
  ik::Problem problem = problem_;
  if (ik::Posture& posture = problem.options.posture; !posture.joints.empty()) {
    posture.pose = pose;
    for (const auto& [place, number] : posture_) posture.pose[place] = number;
  }
  return problem;
}

std::vector<int> DragStep::moving_joints(const Skeleton& skeleton, ik::Workspace& workspace) const {
  ik::Problem problem = problem_from(skeleton.rest_pose);
  for (const auto& pin : pins_) problem.goals.push_back(pin->goal);
  std::vector<int> joints;
  if (asks_anything(problem)) joints = ik::moving_joints(skeleton, problem, workspace);
  joints.insert(joints.end(), held_joints_.begin(), held_joints_.end());
  for (const SkeletonLoop& loop : skeleton.loops) {
    if (std::ranges::find_first_of(loop.joints, held_joints_) == loop.joints.end()) continue;
    joints.insert(joints.end(), loop.joints.begin(), loop.joints.end());
  }
  return joints;
}

void lock_joint(int joint, ik::Options& options) {
  const auto setting = std::ranges::find(options.joints, joint, &ik::JointSetting::joint);
  ik::JointSetting& locked =
      setting != options.joints.end() ? *setting : options.joints.emplace_back();
  locked.joint = joint;
  locked.locked = true;
}

bool asks_anything(const ik::Problem& problem) {
  return !problem.goals.empty() || !problem.options.styles.empty();
}

}  // namespace rigcast::state
