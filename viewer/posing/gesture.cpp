#include "viewer/posing/gesture.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "common/grab/grab.h"
#include "common/model/rotation.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "viewer/posing/mesh_draggable.h"

namespace rigcast::viewer {
namespace {

v1::GrabMotion grab_motion(Handle::Shape shape) {
  if (shape == Handle::Shape::kRing) return v1::GRAB_MOTION_TURN;
  return shape == Handle::Shape::kArrow ? v1::GRAB_MOTION_SLIDE : v1::GRAB_MOTION_PULL;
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
    plan_grab(context, style);
  }
  for (const std::string& name : context.locked_joints) {
    (*start_.mutable_problem()->mutable_joint_settings())[name].set_locked(true);
  }
  step_ = start_;
}

void Gesture::plan_grab(const PosingContext& context, const v1::StyleChoice& style) {
  const auto& world_from_node = context.scene.world_from_node;
  grab::GrabPlan plan =
      grab::plan({*skeleton_, context.pose, world_from_node, context.pins, context.body},
                 {.node = draggable_.node,
                  .point = draggable_.handle.origin,
                  .motion = grab_motion(draggable_.handle.shape),
                  .pin = draggable_.pin,
                  .natural = context.natural,
                  .on_floor = context.has_floor,
                  .style = style});
  start_ = std::move(plan.step);
  leading_goal_ = plan.leading_goal;
  if (start_.pins().empty()) return;
  const int reference = skeleton_->node_index.find(start_.pins(0).goal().relative_to());
  if (reference >= 0) world_from_frame_ = world_from_node[reference].linear();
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
