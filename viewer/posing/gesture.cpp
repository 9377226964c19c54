#include "viewer/posing/gesture.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "common/kinematics/limb.h"
#include "common/model/rotation.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "viewer/posing/body_grips.h"
#include "viewer/posing/mesh_draggable.h"

namespace rigcast::viewer {
namespace {

constexpr double kTrunkStiffness = 40;

// The marker's own pin, or the one that holds the node: pulling against that would move nothing.
const v1::Pin* pin_to_move(const PosingContext& context, const Draggable& draggable) {
  const std::string& node = context.scene.skeleton->nodes[draggable.node].name;
  for (const v1::Pin& pin : context.pins.pins()) {
    const v1::PoseGoal& pose = pin.goal().pose();
    const bool in_the_way = pin.goal().node() == node &&
                            (draggable.handle.shape == Handle::Shape::kRing ? pose.has_rotation()
                                                                            : pose.has_position());
    if (draggable.pin.empty() ? in_the_way : pin.name() == draggable.pin) return &pin;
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

// The feet are held by locking joints. A goal's `stop_at` would not do, since pins could still move
// those joints.
void restrain(const Skeleton& skeleton, std::span<const double> pose, const Limb& limb,
              v1::DragRequest& step) {
  for (const int joint : limb.planted_joints) {
    setting_of(skeleton.joints[joint].name, step).set_locked(true);
  }
  // A natural solve knows by itself how much a trunk gives.
  if (step.problem().natural()) return;
  for (const int joint : limb.trunk_joints) {
    setting_of(skeleton.joints[joint].name, step).set_stiffness(kTrunkStiffness);
    // A trunk that has leant after the pointer straightens again once the limb can do without it.
    wire::write_joint(skeleton.joints[joint], pose, *step.mutable_problem()->mutable_posture());
  }
}

void choose_solver(const PosingContext& context, const Limb& limb, const v1::StyleChoice& style,
                   v1::DragRequest& step) {
  const Skeleton& skeleton = *context.scene.skeleton;
  v1::SolveIkRequest& problem = *step.mutable_problem();
  problem.set_root_motion(limb.whole_body);
  problem.set_natural(context.body != nullptr && context.natural);
  if (context.body != nullptr && context.has_floor) problem.set_floor(floor_height(context));
  // A style decides how the trunk follows, so it is restrained only without one. A whole body
  // that no pin holds is merely carried, and keeps its pose under any style.
  if (style.name().empty() || (limb.whole_body && context.pins.pins().empty())) {
    return restrain(skeleton, context.pose, limb, step);
  }
  *problem.mutable_style() = style;
  if (!problem.natural() || limb.whole_body ||
      skeleton.joint_index.find(std::string(kFloatingBase)) >= 0)
    return;
  // Left to its default, the root moves just so far that the body stands on the floor.
  problem.clear_root_motion();
  problem.set_floor(floor_height(context));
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
    case v1::OUTCOME_LOOP_OPEN:
      return "The linkage cannot close here";
    case v1::OUTCOME_COLLISION: {
      if (reply.answer().contacts().empty()) return "The floor is in the way";
      const v1::Contact& contact = reply.answer().contacts(0);
      return fmt::format("{} meets {}", contact.node(),
                         contact.has_obstacle() ? contact.obstacle() : contact.other_node());
    }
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

void drive_joint(const SkeletonJoint& joint, const Draggable& draggable,
                 const Eigen::Matrix3d& world_from_joint, double amount, std::span<double> pose) {
  if (draggable.slot >= 0) {
    pose[joint.offset + draggable.slot] += draggable.gain * amount;
    return;
  }
  const Eigen::Vector3d axis = (world_from_joint.inverse() * draggable.handle.axis).normalized();
  Eigen::Map<Eigen::Quaterniond> rotation(
      &pose[joint.offset + channel_slice(joint, Channel::kRotation).offset]);
  rotation = (rotation_from_vector(draggable.gain * amount * axis) * rotation).normalized();
}

Gesture::Gesture(const PosingContext& context, Draggable draggable, const ViewportCamera& camera,
                 const Eigen::Vector2d& pointer, const v1::StyleChoice& style)
    : skeleton_(context.scene.skeleton),
      draggable_(std::move(draggable)),
      tracker_(draggable_.handle, camera, pointer),
      start_pose_(context.pose.begin(), context.pose.end()) {
  if (draggable_.mesh) return;
  if (draggable_.joint >= 0) {
    world_from_frame_ = world_from_joint(context.scene, draggable_.node).linear();
  } else {
    const Limb limb = carries_body(context, draggable_.node)
                          ? Limb{.whole_body = true}
                          : find_limb(*skeleton_, draggable_.node);
    choose_solver(context, limb, style, start_);
    if (const v1::Pin* pin = pin_to_move(context, draggable_)) {
      hold_pin(context, *pin);
    } else {
      hold_node(context, limb);
    }
  }
  for (const std::string& name : context.locked_joints) setting_of(name, start_).set_locked(true);
  step_ = start_;
}

void Gesture::hold_pin(const PosingContext& context, const v1::Pin& pin) {
  *start_.add_pins() = pin;
  const v1::Goal& goal = pin.goal();
  const NameIndex& names = skeleton_->node_index;
  if (const int reference = names.find(goal.relative_to()); reference >= 0) {
    world_from_frame_ = context.scene.world_from_node[reference].linear();
  }
  if (!goal.has_pole()) return;
  // The elbow swings while the wrist and the shoulder stay.
  const LimbEnds ends = limb_ends(*skeleton_, draggable_.node,
                                  {.upper_node = names.find(goal.pole().upper_node()),
                                   .lower_node = names.find(goal.pole().lower_node())});
  for (const int end : {ends.upper_node, ends.lower_node}) {
    if (end < 0) continue;
    wire::write(Eigen::Vector3d(context.scene.world_from_node[end].translation()),
                *add_pose_goal(*skeleton_, end, 0, start_).mutable_position());
  }
}

void Gesture::hold_node(const PosingContext& context, const Limb& limb) {
  const Eigen::Affine3d& world_from_node = context.scene.world_from_node[draggable_.node];
  v1::PoseGoal& place = add_pose_goal(*skeleton_, draggable_.node, 0, start_);
  // A foot is held by its ankle. Toes come nearer the hip as a knee straightens the last few
  // degrees, so lifting them would jam it against its limit. A pull on the edge of a hand or a
  // head would twist it, so those are held by their joints too.
  const bool by_joint =
      limb.foot || (context.natural && !limb.whole_body && is_grip(context, draggable_.node));
  const Eigen::Vector3d held = by_joint ? world_from_node.translation() : draggable_.handle.origin;
  wire::write(held, *place.mutable_position());
  // A node that is scaled flat has no coordinates for the point, and is held by its origin.
  const Eigen::Vector3d point = world_from_node.inverse() * held;
  if (point.allFinite()) wire::write(point, *place.mutable_point());
  // A part that is simply pulled may turn as it likes, but a whole body would tumble.
  if (draggable_.handle.shape == Handle::Shape::kDot && !limb.whole_body) return;
  const bool turning = draggable_.handle.shape == Handle::Shape::kRing;
  if (turning) leading_goal_ = 1;
  // Where pins hold a body back, it stays upright rather than tilt for the last bit of reach.
  const bool upright = limb.whole_body && !turning &&
                       (carries_body(context, draggable_.node) ||
                        skeleton_->joints[carrying_joint(*skeleton_, draggable_.node)].dofs == 6);
  wire::write(
      Eigen::Quaterniond(nearest_rotation(world_from_node.linear())),
      *add_pose_goal(*skeleton_, draggable_.node, upright ? -1 : 1, start_).mutable_rotation());
}

const v1::DragRequest& Gesture::follow(const Eigen::Vector2d& pointer) {
  const HandleMotion motion = tracker_.follow(pointer);
  if (draggable_.mesh) {
    step_.clear_meshes();
    *step_.add_meshes() = move_handle(*draggable_.mesh, motion.shift);
  } else if (draggable_.joint >= 0) {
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
  const SkeletonJoint& joint = skeleton_->joints[draggable_.joint];
  const double wanted = motion.turn_rad + motion.shift.dot(draggable_.handle.axis);
  const double amount = std::clamp(wanted, std::min(draggable_.handle.travel.lower, 0.0),
                                   std::max(draggable_.handle.travel.upper, 0.0));
  Pose pose = start_pose_;
  drive_joint(joint, draggable_, world_from_frame_, amount, pose);
  step_.clear_joints();
  wire::write_joint(joint, pose, *step_.mutable_joints());

  // A quaternion has no number to show, so the turn so far stands for it.
  const double value = draggable_.slot >= 0 ? pose[joint.offset + draggable_.slot] : amount;
  readout_.at_limit = amount != wanted;
  readout_.text = fmt::format("{}  {}{}", joint.name,
                              draggable_.handle.shape == Handle::Shape::kRing
                                  ? fmt::format("{:.1f}\u00B0", value * 180 / std::numbers::pi)
                                  : fmt::format("{:.4g}", value),
                              readout_.at_limit ? ", at its limit" : "");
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
        nearest_rotation(world_from_frame_).transpose() * draggable_.handle.axis;
    const Eigen::Quaterniond turned = rotation_from_vector(motion.turn_rad * axis) *
                                      wire::read(start.pose().rotation(), "rotation");
    wire::write(turned, *goal.mutable_pose()->mutable_rotation());
  }
}

const v1::Goal* Gesture::goal() const {
  if (draggable_.joint >= 0 || draggable_.mesh) return nullptr;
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
