#include "server/live/drag_problem.h"

#include <algorithm>
#include <map>

#include "common/kinematics/travel.h"
#include "server/live/drag_step.h"

namespace rigcast::state {
namespace {

bool has_caps_for_all(const ik::Options& options) {
  return options.time_step_s || options.max_turn_rad < kUnbounded || options.max_slide < kUnbounded;
}

std::vector<int> joints_with_a_setting(const Skeleton& skeleton, const ik::Problem& problem,
                                       const Pins& pins, ik::Workspace& workspace) {
  std::vector<int> joints;
  if (has_caps_for_all(problem.options)) {
    // A drag's motion makes the pins' joints move too.
    ik::Problem pinned = problem;
    add_pins(pins, pinned);
    if (asks_anything(pinned)) joints = ik::moving_joints(skeleton, pinned, workspace);
  }
  for (const ik::JointSetting& setting : problem.options.joints) {
    const int leader = skeleton.joints[setting.joint].leader;
    joints.push_back(leader < 0 ? setting.joint : leader);
  }
  return joints;
}

ik::JointSetting setting_left(const Skeleton& skeleton, std::span<const double> pose,
                              const DragProblem& drag, int joint) {
  ik::JointSetting setting = ik::setting_with_caps(skeleton, drag.problem.options, joint);
  if (drag.step_seed.empty()) return setting;
  const Travel used = travel_between(skeleton.joints[joint], drag.step_seed, pose);
  setting.max_turn_rad = std::max(*setting.max_turn_rad - used.turn_rad, 0.0);
  setting.max_slide = std::max(*setting.max_slide - used.slide, 0.0);
  return setting;
}

}  // namespace

std::shared_ptr<const collision::Scene> merge_scenes(
    std::span<const std::shared_ptr<const collision::Scene>> scenes) {
  std::shared_ptr<const collision::Scene> merged;
  for (const auto& scene : scenes) {
    if (!scene) continue;
    merged = merged ? std::make_shared<const collision::Scene>(merged->with(*scene)) : scene;
  }
  return merged;
}

ik::Problem merge_drag_problems(const Skeleton& skeleton, std::span<const double> pose,
                                std::span<const DragProblem> drags, const Pins& pins,
                                ik::Workspace& workspace) {
  if (drags.size() == 1 && drags.front().step_seed.empty()) return drags.front().problem;
  ik::Problem all;
  std::map<int, ik::JointSetting> settings;
  bool root_moves = false;
  for (const DragProblem& drag : drags) {
    const ik::Problem& problem = drag.problem;
    all.goals.insert(all.goals.end(), problem.goals.begin(), problem.goals.end());
    if (drag.moved_last) all.options = problem.options;
    root_moves = root_moves || problem.options.root_motion.value_or(false);
    for (const int joint : joints_with_a_setting(skeleton, problem, pins, workspace)) {
      const ik::JointSetting own = setting_left(skeleton, pose, drag, joint);
      const ik::JointSetting blank{
          .joint = joint, .max_turn_rad = kUnbounded, .max_slide = kUnbounded};
      ik::JointSetting& merged = settings.try_emplace(joint, blank).first->second;
      merged.locked = merged.locked || own.locked;
      merged.max_turn_rad = std::min(merged.max_turn_rad, own.max_turn_rad);
      merged.max_slide = std::min(merged.max_slide, own.max_slide);
      if (drag.moved_last) merged.stiffness = own.stiffness;
    }
  }
  ik::Options& options = all.options;
  options.joints.clear();
  for (const auto& [joint, setting] : settings) options.joints.push_back(setting);
  // Were the root to stop whenever another hand moved, the drag that needs it would lose its goal.
  if (root_moves) options.root_motion = true;
  if (drags.size() == 1) return all;
  options.max_turn_rad = options.max_slide = kUnbounded;
  options.time_step_s.reset();
  return all;
}

}  // namespace rigcast::state
