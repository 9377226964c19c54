#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/travel.h"

namespace rigcast::ik {
namespace {

// Steps this small keep a linkage on its side of the poses at which it could flip.
constexpr double kFollowingStepRad = 0.1;
constexpr double kFollowingStepOfSize = 0.02;
constexpr int kMaxFollowingSteps = 256;
// A gap this small, as between two keys of a baked clip, leaves no doubt about the assembly.
constexpr double kSlightGapOfSize = 0.01;

bool is_listed(std::span<const int> joints, int joint) {
  return std::ranges::find(joints, joint) != joints.end();
}

bool differs(const SkeletonJoint& joint, std::span<const double> a, std::span<const double> b) {
  return !std::ranges::equal(a.subspan(joint.offset, joint.width),
                             b.subspan(joint.offset, joint.width));
}

// The joints of loops that stay where the caller put them.
std::vector<int> held_joints(const Skeleton& skeleton, std::span<const double> before,
                             std::span<const int> set_joints, std::span<const double> pose) {
  const auto is_passive = [&](int joint) { return skeleton.joints[joint].passive; };
  const auto is_set = [&](int joint) { return is_listed(set_joints, joint); };
  const auto is_changed = [&](int joint) {
    return is_set(joint) && differs(skeleton.joints[joint], before, pose);
  };
  const auto drives = [&](int joint) { return !is_passive(joint) && is_set(joint); };
  const auto pulls = [&](int joint) { return is_passive(joint) && is_changed(joint); };

  std::vector<int> held;
  for (const LoopGroup& group : loop_groups(skeleton)) {
    const std::vector<int>& joints = group.joints;
    // Setting passive joints alone moves the linkage by hand, and its motors follow.
    const bool by_hand =
        std::ranges::none_of(joints, is_passive) ||
        (std::ranges::any_of(joints, pulls) && std::ranges::none_of(joints, drives));
    // Where every joint is given, only those that changed can be meant.
    const bool all_set = std::ranges::all_of(joints, is_set);
    for (const int joint : joints) {
      const bool is_meant = all_set ? is_changed(joint) : is_set(joint);
      if (by_hand ? is_meant : !is_passive(joint)) held.push_back(joint);
    }
  }
  return held;
}

int following_steps(const Skeleton& skeleton, std::span<const int> held,
                    std::span<const double> before, std::span<const double> pose) {
  double steps = 1;
  for (const int joint : held) {
    const Travel travel = travel_between(skeleton.joints[joint], before, pose);
    steps = std::max({steps, travel.turn_rad / kFollowingStepRad,
                      travel.slide / (kFollowingStepOfSize * skeleton.size)});
  }
  return static_cast<int>(std::min<double>(std::ceil(steps), kMaxFollowingSteps));
}

enum class Gaps { kAreCrossed, kStop };

std::vector<int> close_in_steps(const Skeleton& skeleton, std::span<const double> before,
                                std::span<const int> set_joints, Gaps gaps, std::span<double> pose,
                                const Cancelled& cancelled) {
  if (open_loops(skeleton, pose).empty()) return {};
  const std::vector<int> held = held_joints(skeleton, before, set_joints, pose);
  Problem problem{
      .options = {.search = Search::kLocal, .root_motion = false, .closes_every_loop = true}};
  for (const int joint : held) problem.options.joints.push_back({.joint = joint, .locked = true});

  Workspace workspace;
  Answer answer{.pose = Pose(pose.begin(), pose.end())};
  for (const int joint : moving_joints(skeleton, problem, workspace)) {
    blend_joint(skeleton.joints[joint], before, pose, 0, answer.pose);
  }
  const int steps = following_steps(skeleton, held, before, pose);
  for (int step = 1; step <= steps; ++step) {
    for (const int joint : held) {
      blend_joint(skeleton.joints[joint], before, pose, static_cast<double>(step) / steps,
                  answer.pose);
    }
    solve(skeleton, problem, answer.pose, workspace, answer, cancelled);
    if (gaps == Gaps::kStop && !answer.open_loops.empty()) return answer.open_loops;
  }
  // The values given for the passive joints may lead to an assembly that the way here did not.
  if (!answer.open_loops.empty()) solve(skeleton, problem, pose, workspace, answer, cancelled);
  std::ranges::copy(answer.pose, pose.begin());
  return answer.open_loops;
}

}  // namespace

std::vector<int> close_loops(const Skeleton& skeleton, std::span<const double> before,
                             std::span<const int> set_joints, std::span<double> pose,
                             const Cancelled& cancelled) {
  return close_in_steps(skeleton, before, set_joints, Gaps::kAreCrossed, pose, cancelled);
}

std::vector<int> keep_loops_closed(const Skeleton& skeleton, std::span<const double> before,
                                   std::span<const int> set_joints, std::span<double> pose) {
  return close_in_steps(skeleton, before, set_joints, Gaps::kStop, pose, {});
}

std::vector<int> close_loops(const Skeleton& skeleton, std::span<const double> before,
                             std::span<double> pose, const Cancelled& cancelled) {
  const std::vector<int> open = open_loops(skeleton, pose);
  if (open.empty()) return {};
  const bool slight = std::ranges::all_of(open, [&](int loop) {
    const LoopGap gap = loop_gap(skeleton, pose, skeleton.loops[loop]);
    return gap.distance < kSlightGapOfSize * skeleton.size && gap.angle_rad < kFollowingStepRad;
  });
  const Pose given(pose.begin(), pose.end());
  if (slight) before = given;
  std::vector<int> changed;
  for (const SkeletonLoop& loop : skeleton.loops) {
    for (const int joint : loop.joints) {
      if (differs(skeleton.joints[joint], before, pose)) changed.push_back(joint);
    }
  }
  return close_loops(skeleton, before, changed, pose, cancelled);
}

void close_loops_or_fail(const Skeleton& skeleton, std::span<const double> before,
                         std::span<const int> set_joints, std::span<double> pose,
                         const Cancelled& cancelled) {
  if (!close_loops(skeleton, before, set_joints, pose, cancelled).empty()) {
    require_closed_loops(skeleton, pose);
  }
}

}  // namespace rigcast::ik
