#include "posing/gesture.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "ik/goals.h"
#include "model/rotation.h"
#include "posing/mesh_grip.h"
#include "wire/geometry.h"
#include "wire/pose.h"

namespace rigcast::viewer {
namespace {

constexpr double kTrunkStiffness = 40;

// The marker's own pin, or the one that holds the node: pulling against that would move nothing.
const v1::Pin* pin_to_move(const Puppet& puppet, const Grip& grip) {
  const std::string& node = puppet.scene.skeleton->nodes[grip.node].name;
  for (const v1::Pin& pin : puppet.pins.pins()) {
    const v1::PoseGoal& pose = pin.goal().pose();
    const bool in_the_way =
        pin.goal().node() == node &&
        (grip.handle.shape == Handle::Shape::kRing ? pose.has_rotation() : pose.has_position());
    if (grip.pin.empty() ? in_the_way : pin.name() == grip.pin) return &pin;
  }
  return nullptr;
}

v1::PoseGoal& add_pose_goal(const Skeleton& skeleton, int node, int priority,
                            v1::DragRequest& step) {
  v1::Goal& goal = *step.mutable_problem()->add_goals();
  goal.set_node(skeleton.nodes[node].name);
  goal.set_priority(priority);
  return *goal.mutable_pose();
}

v1::JointSetting& setting_of(const std::string& joint, v1::DragRequest& step) {
  return (*step.mutable_problem()->mutable_joint_settings())[joint];
}

// Locks hold the feet, and not a goal's `stop_at`, since pins would call on those joints too.
void restrain(const Skeleton& skeleton, std::span<const double> pose, const Limb& limb,
              v1::DragRequest& step) {
  step.mutable_problem()->set_root_motion(limb.whole_body);
  for (const int joint : limb.trunk_joints) {
    setting_of(skeleton.joints[joint].name, step).set_stiffness(kTrunkStiffness);
    // A trunk that has leant after the pointer straightens again once the limb can do without it.
    wire::write_joint(skeleton.joints[joint], pose, *step.mutable_problem()->mutable_posture());
  }
  for (const int joint : limb.planted_joints) {
    setting_of(skeleton.joints[joint].name, step).set_locked(true);
  }
}

std::string describe_outcome(v1::Outcome outcome, const v1::DragResponse& reply) {
  const auto& blocking = reply.answer().blocking_joints();
  switch (outcome) {
    case v1::OUTCOME_OUT_OF_REACH:
      return "Out of reach";
    case v1::OUTCOME_BLOCKED_BY_LIMITS:
      if (blocking.empty()) return "A joint is at its limit";
      if (blocking.size() == 1) return blocking[0] + " is at its limit";
      return fmt::format("{} and {} more are at their limits", blocking[0], blocking.size() - 1);
    case v1::OUTCOME_PRIORITY_CONFLICT:
      return reply.pins().empty() ? "It cannot turn further in this place" : "Held back by a pin";
    case v1::OUTCOME_OUT_OF_ITERATIONS:
      return "Not there yet";
    default:
      return "The joints can bring it no nearer";
  }
}

}  // namespace

Eigen::Affine3d world_from_joint(const PosedScene& scene, int node) {
  const int parent = scene.skeleton->nodes[node].parent;
  const Eigen::Affine3d& parent_from_joint = scene.skeleton->parent_from_joint[node];
  return parent < 0 ? parent_from_joint : scene.world_from_node[parent] * parent_from_joint;
}

void drive_joint(const SkeletonJoint& joint, const Grip& grip,
                 const Eigen::Matrix3d& world_from_joint, double amount, std::span<double> pose) {
  if (grip.slot >= 0) {
    pose[joint.offset + grip.slot] += grip.gain * amount;
    return;
  }
  const Eigen::Vector3d axis = (world_from_joint.inverse() * grip.handle.axis).normalized();
  Eigen::Map<Eigen::Quaterniond> rotation(
      &pose[joint.offset + channel_slice(joint, Channel::kRotation).offset]);
  rotation = (rotation_from_vector(grip.gain * amount * axis) * rotation).normalized();
}

Gesture::Gesture(const Puppet& puppet, Grip grip, const Lens& lens, const Eigen::Vector2d& pointer,
                 const v1::StyleChoice& style)
    : skeleton_(puppet.scene.skeleton),
      grip_(std::move(grip)),
      tracker_(grip_.handle, lens, pointer),
      start_pose_(puppet.pose.begin(), puppet.pose.end()) {
  if (grip_.mesh) return;
  if (grip_.joint >= 0) {
    world_from_frame_ = world_from_joint(puppet.scene, grip_.node).linear();
  } else {
    const Limb limb = find_limb(*skeleton_, grip_.node);
    // A style knows better how the trunk follows. A body that is merely carried keeps its pose.
    if (style.name().empty() || (limb.whole_body && puppet.pins.pins().empty())) {
      restrain(*skeleton_, puppet.pose, limb, start_);
    } else {
      start_.mutable_problem()->set_root_motion(limb.whole_body);
      *start_.mutable_problem()->mutable_style() = style;
    }
    if (const v1::Pin* pin = pin_to_move(puppet, grip_)) {
      hold_pin(puppet, *pin);
    } else {
      hold_node(puppet, limb);
    }
  }
  for (const std::string& name : puppet.locked_joints) setting_of(name, start_).set_locked(true);
  step_ = start_;
}

void Gesture::hold_pin(const Puppet& puppet, const v1::Pin& pin) {
  *start_.add_pins() = pin;
  const v1::Goal& goal = pin.goal();
  const NameIndex& names = skeleton_->node_index;
  if (const int reference = names.find(goal.relative_to()); reference >= 0) {
    world_from_frame_ = puppet.scene.world_from_node[reference].linear();
  }
  if (!goal.has_pole()) return;
  // The elbow swings while the wrist and the shoulder stay.
  const ik::LimbEnds ends = ik::limb_ends(*skeleton_, grip_.node,
                                          {.upper_node = names.find(goal.pole().upper_node()),
                                           .lower_node = names.find(goal.pole().lower_node())});
  for (const int end : {ends.upper_node, ends.lower_node}) {
    if (end < 0) continue;
    wire::write(Eigen::Vector3d(puppet.scene.world_from_node[end].translation()),
                *add_pose_goal(*skeleton_, end, 0, start_).mutable_position());
  }
}

void Gesture::hold_node(const Puppet& puppet, const Limb& limb) {
  const Eigen::Affine3d& world_from_node = puppet.scene.world_from_node[grip_.node];
  v1::PoseGoal& place = add_pose_goal(*skeleton_, grip_.node, 0, start_);
  // A foot is held by its ankle. Toes come nearer the hip as a knee straightens the last few
  // degrees, so lifting them would jam it against its limit.
  const Eigen::Vector3d held = limb.foot ? world_from_node.translation() : grip_.handle.origin;
  wire::write(held, *place.mutable_position());
  // A node that is scaled flat has no coordinates for the point, and is held by its origin.
  const Eigen::Vector3d point = world_from_node.inverse() * held;
  if (point.allFinite()) wire::write(point, *place.mutable_point());
  // A part that is simply pulled may turn as it likes, but a whole body would tumble.
  if (grip_.handle.shape == Handle::Shape::kDot && !limb.whole_body) return;
  const bool turning = grip_.handle.shape == Handle::Shape::kRing;
  if (turning) leading_goal_ = 1;
  // Where pins hold a body back, it stays upright rather than tilt for the last bit of reach.
  const bool upright = limb.whole_body && !turning &&
                       skeleton_->joints[carrying_joint(*skeleton_, grip_.node)].dofs == 6;
  wire::write(Eigen::Quaterniond(nearest_rotation(world_from_node.linear())),
              *add_pose_goal(*skeleton_, grip_.node, upright ? -1 : 1, start_).mutable_rotation());
}

const v1::DragRequest& Gesture::follow(const Eigen::Vector2d& pointer) {
  const HandleMotion motion = tracker_.follow(pointer);
  if (grip_.mesh) {
    step_.clear_meshes();
    *step_.add_meshes() = move_handle(*grip_.mesh, motion.shift);
  } else if (grip_.joint >= 0) {
    move_joint(motion);
  } else if (start_.pins().empty()) {
    move_goal(start_.problem().goals(leading_goal_), motion,
              *step_.mutable_problem()->mutable_goals(leading_goal_));
  } else {
    move_goal(start_.pins(0).goal(), motion, *step_.mutable_pins(0)->mutable_goal());
  }
  return step_;
}

void Gesture::move_joint(const HandleMotion& motion) {
  const SkeletonJoint& joint = skeleton_->joints[grip_.joint];
  const double wanted = motion.turn_rad + motion.shift.dot(grip_.handle.axis);
  const double amount = std::clamp(wanted, std::min(grip_.handle.travel.lower, 0.0),
                                   std::max(grip_.handle.travel.upper, 0.0));
  Pose pose = start_pose_;
  drive_joint(joint, grip_, world_from_frame_, amount, pose);
  step_.clear_joints();
  wire::write_joint(joint, pose, *step_.mutable_joints());

  // A quaternion has no number to show, so the turn so far stands for it.
  const double value = grip_.slot >= 0 ? pose[joint.offset + grip_.slot] : amount;
  reading_.at_limit = amount != wanted;
  reading_.text = fmt::format("{}  {}{}", joint.name,
                              grip_.handle.shape == Handle::Shape::kRing
                                  ? fmt::format("{:.1f}\u00B0", value * 180 / std::numbers::pi)
                                  : fmt::format("{:.4g}", value),
                              reading_.at_limit ? ", at its limit" : "");
}

void Gesture::move_goal(const v1::Goal& start, const HandleMotion& motion, v1::Goal& goal) const {
  const Eigen::Vector3d shift = world_from_frame_.inverse() * motion.shift;
  const auto move = [&](v1::Vector3& place) {
    wire::write(Eigen::Vector3d(wire::read(place, "target") + shift), place);
  };
  goal = start;
  if (goal.has_pole()) move(*goal.mutable_pole()->mutable_target());
  if (goal.has_aim()) move(*goal.mutable_aim()->mutable_target());
  if (goal.pose().has_position()) move(*goal.mutable_pose()->mutable_position());
  if (goal.pose().has_rotation()) {
    const Eigen::Vector3d axis =
        nearest_rotation(world_from_frame_).transpose() * grip_.handle.axis;
    const Eigen::Quaterniond turned = rotation_from_vector(motion.turn_rad * axis) *
                                      wire::read(start.pose().rotation(), "rotation");
    wire::write(turned, *goal.mutable_pose()->mutable_rotation());
  }
}

const v1::Goal* Gesture::goal() const {
  if (grip_.joint >= 0 || grip_.mesh) return nullptr;
  return step_.pins().empty() ? &step_.problem().goals(leading_goal_) : &step_.pins(0).goal();
}

std::string Gesture::shortfall(const v1::DragResponse& reply) const {
  if (goal() == nullptr) return "";
  int index = leading_goal_;
  if (!step_.pins().empty()) {
    const auto pin = std::find(reply.pins().begin(), reply.pins().end(), step_.pins(0).name());
    index = step_.problem().goals_size() + static_cast<int>(pin - reply.pins().begin());
  }
  if (index >= reply.answer().goals_size()) return "";
  const v1::GoalResult& result = reply.answer().goals(index);
  // Less than this cannot be seen.
  const bool slight =
      result.position_error() < 2e-3 * skeleton_->size && result.rotation_error() < 0.02;
  return result.reached() || slight ? "" : describe_outcome(result.outcome(), reply);
}

}  // namespace rigcast::viewer
