#include "viewer/posing/draggable.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/grab/limb.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"
#include "common/wire/geometry.h"
#include "viewer/posing/gesture.h"

namespace rigcast::viewer {
namespace {

using Form = Handle::Shape;
using grab::carrying_joint;

// Points along the limb, so that a ring's arc shows where the limb can go.
Eigen::Vector3d zero_direction_for(const PosedScene& scene, int node, const Eigen::Vector3d& axis) {
  const Eigen::Affine3d& world_from_node = scene.world_from_node[node];
  // Only a child stays put in the node's frame while other joints move.
  if (scene.skeleton->nodes[node].subtree_end > node + 1) {
    const Eigen::Vector3d limb =
        scene.world_from_node[node + 1].translation() - world_from_node.translation();
    const Eigen::Vector3d across = limb - limb.dot(axis) * axis;
    if (across.norm() > 0.3 * limb.norm() + 1e-9 * scene.skeleton->size) return across.normalized();
  }
  const Eigen::Matrix3d world_from_turned = nearest_rotation(world_from_node.linear());
  const Eigen::Vector3d in_node = world_from_turned.transpose() * axis;
  return world_from_turned * in_node.cross(Eigen::Vector3d(0.9, 0.4, 0.1)).normalized();
}

Draggable ring_draggable(const PosedScene& scene, int index, const Eigen::Vector3d& axis) {
  const int node = scene.skeleton->joints[index].node;
  const Eigen::Vector3d unit = axis.normalized();
  return {.handle = {Form::kRing, scene.world_from_node[node].translation(), unit,
                     zero_direction_for(scene, node, unit)},
          .node = node,
          .joint = index,
          // Under a mirror, a joint turns the other way in the world.
          .gain = world_from_joint(scene, node).linear().determinant() < 0 ? -1.0 : 1.0};
}

// For one number of a joint. A follower drives its leader.
Draggable number_draggable(const PosingContext& context, int index, int slot, Form form,
                           const Eigen::Vector3d& axis) {
  const Skeleton& skeleton = *context.scene.skeleton;
  const SkeletonJoint& joint = skeleton.joints[index];
  Draggable draggable = ring_draggable(context.scene, index, axis);
  draggable.handle.shape = form;
  draggable.slot = slot;
  if (form == Form::kArrow) draggable.gain = 1 / axis.norm();
  if (joint.leader >= 0) draggable.joint = joint.leader;
  draggable.gain /= joint.leader_scale;
  const SkeletonJoint& driven = skeleton.joints[draggable.joint];
  if (slot < limit_count(driven.kind)) {
    const double value = context.pose[driven.offset + slot];
    const double a = (driven.limits[slot].lower - value) / draggable.gain;
    const double b = (driven.limits[slot].upper - value) / draggable.gain;
    draggable.handle.travel = {std::min(a, b), std::max(a, b)};
  }
  return draggable;
}

// Swing and twist limits have no closed form about an arbitrary axis, so they are found by search.
Range travel_within_limits(const PosingContext& context, const Draggable& draggable) {
  constexpr int kSteps = 180;
  const SkeletonJoint& joint = context.scene.skeleton->joints[draggable.joint];
  const Eigen::Matrix3d frame = world_from_joint(context.scene, draggable.node).linear();
  Pose pose(context.pose.begin(), context.pose.end());
  const auto reach = [&](double sign) {
    const double step_rad = sign * 2 * std::numbers::pi / kSteps;
    std::copy_n(&context.pose[joint.offset], joint.width, &pose[joint.offset]);
    for (int step = 0; step < kSteps; ++step) {
      drive_joint(joint, draggable, frame, step_rad, pose);
      if (!within_limits(joint, pose)) return step * step_rad;
    }
    return sign * kUnbounded;
  };
  return {reach(-1), reach(1)};
}

std::vector<Draggable> joint_draggables(const PosingContext& context, int index) {
  const SkeletonJoint& joint = context.scene.skeleton->joints[index];
  const Eigen::Matrix3d fixed = world_from_joint(context.scene, joint.node).linear();
  const Eigen::Matrix3d turned = context.scene.world_from_node[joint.node].linear();
  const auto number = [&](int slot, Form form, const Eigen::Vector3d& axis) {
    return number_draggable(context, index, slot, form, axis);
  };
  if (joint.kind == JointKind::kPrismatic) return {number(0, Form::kArrow, fixed * joint.axis)};
  if (is_scalar(joint.kind)) return {number(0, Form::kRing, fixed * joint.axis)};
  if (joint.kind == JointKind::kUniversal) {
    return {number(0, Form::kRing, fixed * joint.axis),
            number(1, Form::kRing, turned * joint.second_axis)};
  }
  if (joint.kind == JointKind::kPlanar) {
    return {number(2, Form::kRing, fixed * joint.axis),
            number(0, Form::kArrow, fixed * joint.second_axis),
            number(1, Form::kArrow, fixed * joint.axis.cross(joint.second_axis))};
  }
  std::vector<Draggable> draggables;
  for (int axis = 0; axis < 3; ++axis) {
    Draggable ring = ring_draggable(context.scene, index, turned.col(axis));
    ring.color_axis = axis;
    ring.handle.travel = travel_within_limits(context, ring);
    draggables.push_back(ring);
    if (joint.dofs < 6) continue;
    draggables.push_back(number(axis, Form::kArrow, fixed.col(axis)));
    draggables.back().color_axis = axis;
  }
  return draggables;
}

// -1 if it is locked, or a follower that never moves.
int joint_to_drive(const PosingContext& context, int node) {
  const Skeleton& skeleton = *context.scene.skeleton;
  const int index = carrying_joint(skeleton, node);
  if (index < 0) return -1;
  const SkeletonJoint& joint = skeleton.joints[index];
  const bool locked =
      context.locked_joints.contains(joint.name) ||
      (joint.leader >= 0 && context.locked_joints.contains(skeleton.joints[joint.leader].name));
  return locked || joint.leader_scale == 0 ? -1 : index;
}

}  // namespace

std::vector<Draggable> gizmo_draggables(const PosingContext& context, int node) {
  if (node < 0 || carrying_joint(*context.scene.skeleton, node) < 0) return {};
  if (context.fk) {
    const int joint = joint_to_drive(context, node);
    return joint < 0 ? std::vector<Draggable>() : joint_draggables(context, joint);
  }
  const Eigen::Vector3d origin = context.scene.world_from_node[node].translation();
  std::vector<Draggable> draggables;
  for (const Form form : {Form::kRing, Form::kArrow}) {
    for (int axis = 0; axis < 3; ++axis) {
      const Handle handle{form, origin, Eigen::Vector3d::Unit(axis),
                          Eigen::Vector3d::Unit((axis + 1) % 3)};
      draggables.push_back({.handle = handle, .node = node, .color_axis = axis});
    }
  }
  draggables.push_back({.handle = {Form::kDot, origin}, .node = node});
  return draggables;
}

std::vector<Draggable> pin_draggables(const PosingContext& context) {
  std::vector<Draggable> draggables;
  for (const v1::Pin& pin : context.pins.pins()) {
    const auto ends = goal_ends(context.scene, pin.goal());
    if (!ends || !ends->target) continue;
    draggables.push_back(
        {.handle = {Form::kDot, *ends->target}, .node = ends->node, .pin = pin.name()});
  }
  return draggables;
}

std::optional<Draggable> body_draggable(const PosingContext& context, const ViewportCamera& camera,
                                        const Hit& hit) {
  const Skeleton& skeleton = *context.scene.skeleton;
  if (carrying_joint(skeleton, hit.node) < 0) return std::nullopt;
  if (!context.fk) return Draggable{.handle = {Form::kDot, hit.point}, .node = hit.node};
  const int joint = joint_to_drive(context, hit.node);
  if (joint < 0) return std::nullopt;

  Draggable draggable = joint_draggables(context, joint).front();
  if (draggable.slot < 0) draggable = ring_draggable(context.scene, joint, camera.towards_eye());
  // The handle is brought level with the point that is held, which then stays under the pointer.
  Handle& handle = draggable.handle;
  if (handle.shape == Form::kArrow) {
    handle.origin = hit.point;
  } else {
    handle.origin += (hit.point - handle.origin).dot(handle.axis) * handle.axis;
  }
  return draggable;
}

int draggable_at(std::span<const Draggable> draggables, const ViewportCamera& camera,
                 const Eigen::Vector2d& pointer) {
  int nearest = -1;
  double least_pt = kUnbounded;
  for (int i = 0; i < std::ssize(draggables); ++i) {
    const auto miss = pointer_distance_pt(draggables[i].handle, camera, pointer);
    if (!miss || *miss >= least_pt) continue;
    least_pt = *miss;
    nearest = i;
  }
  return nearest;
}

bool yields_to_body(const Draggable& draggable, const ViewportCamera& camera,
                    const Eigen::Vector2d& pointer) {
  if (draggable.color_axis < 0 || draggable.handle.shape != Form::kRing) return false;
  const auto middle = camera.project(draggable.handle.origin);
  return middle && (pointer - *middle).norm() < 0.75 * kRingRadiusPt;
}

std::optional<GoalEnds> goal_ends(const PosedScene& scene, const v1::Goal& goal) {
  const NameIndex& names = scene.skeleton->node_index;
  const int node = names.find(goal.node());
  const int reference = names.find(goal.relative_to());
  if (node < 0 || (reference < 0 && !goal.relative_to().empty())) return std::nullopt;
  const v1::Vector3& point = goal.has_aim() ? goal.aim().point() : goal.pose().point();
  GoalEnds ends{node, scene.world_from_node[node] * wire::read(point, "point"), std::nullopt};
  if (goal.pose().has_position()) ends.target = wire::read(goal.pose().position(), "position");
  if (goal.has_aim()) ends.target = wire::read(goal.aim().target(), "target");
  if (goal.has_pole()) ends.target = wire::read(goal.pole().target(), "target");
  if (ends.target && reference >= 0) ends.target = scene.world_from_node[reference] * *ends.target;
  return ends;
}

}  // namespace rigcast::viewer
