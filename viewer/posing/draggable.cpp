#include "posing/grip.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinematics/pose.h"
#include "model/rotation.h"
#include "posing/gesture.h"
#include "posing/limb.h"
#include "wire/geometry.h"

namespace rigcast::viewer {
namespace {

using Form = Handle::Shape;

// Points along the limb, so that a ring's arc shows where the limb can go.
Eigen::Vector3d needle_for(const PosedScene& scene, int node, const Eigen::Vector3d& axis) {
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

Grip ring_grip(const PosedScene& scene, int index, const Eigen::Vector3d& axis) {
  const int node = scene.skeleton->joints[index].node;
  const Eigen::Vector3d unit = axis.normalized();
  return {.handle = {Form::kRing, scene.world_from_node[node].translation(), unit,
                     needle_for(scene, node, unit)},
          .node = node,
          .joint = index,
          // Under a mirror, a joint turns the other way in the world.
          .gain = world_from_joint(scene, node).linear().determinant() < 0 ? -1.0 : 1.0};
}

// For one number of a joint. A follower drives its leader.
Grip number_grip(const Puppet& puppet, int index, int slot, Form form,
                 const Eigen::Vector3d& axis) {
  const Skeleton& skeleton = *puppet.scene.skeleton;
  const SkeletonJoint& joint = skeleton.joints[index];
  Grip grip = ring_grip(puppet.scene, index, axis);
  grip.handle.shape = form;
  grip.slot = slot;
  if (form == Form::kArrow) grip.gain = 1 / axis.norm();
  if (joint.leader >= 0) grip.joint = joint.leader;
  grip.gain /= joint.leader_scale;
  const SkeletonJoint& driven = skeleton.joints[grip.joint];
  if (slot < limit_count(driven.kind)) {
    const double value = puppet.pose[driven.offset + slot];
    const double a = (driven.limits[slot].lower - value) / grip.gain;
    const double b = (driven.limits[slot].upper - value) / grip.gain;
    grip.handle.travel = {std::min(a, b), std::max(a, b)};
  }
  return grip;
}

// Swing and twist limits have no simple form about an arbitrary axis, so they are felt for.
Range felt_travel(const Puppet& puppet, const Grip& grip) {
  constexpr int kSteps = 180;
  const SkeletonJoint& joint = puppet.scene.skeleton->joints[grip.joint];
  const Eigen::Matrix3d frame = world_from_joint(puppet.scene, grip.node).linear();
  Pose pose(puppet.pose.begin(), puppet.pose.end());
  const auto reach = [&](double sign) {
    const double step_rad = sign * 2 * std::numbers::pi / kSteps;
    std::copy_n(&puppet.pose[joint.offset], joint.width, &pose[joint.offset]);
    for (int step = 0; step < kSteps; ++step) {
      drive_joint(joint, grip, frame, step_rad, pose);
      if (!within_limits(joint, pose)) return step * step_rad;
    }
    return sign * kUnbounded;
  };
  return {reach(-1), reach(1)};
}

std::vector<Grip> joint_grips(const Puppet& puppet, int index) {
  const SkeletonJoint& joint = puppet.scene.skeleton->joints[index];
  const Eigen::Matrix3d fixed = world_from_joint(puppet.scene, joint.node).linear();
  const Eigen::Matrix3d turned = puppet.scene.world_from_node[joint.node].linear();
  const auto number = [&](int slot, Form form, const Eigen::Vector3d& axis) {
    return number_grip(puppet, index, slot, form, axis);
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
  std::vector<Grip> grips;
  for (int axis = 0; axis < 3; ++axis) {
    Grip ring = ring_grip(puppet.scene, index, turned.col(axis));
    ring.color_axis = axis;
    ring.handle.travel = felt_travel(puppet, ring);
    grips.push_back(ring);
    if (joint.dofs < 6) continue;
    grips.push_back(number(axis, Form::kArrow, fixed.col(axis)));
    grips.back().color_axis = axis;
  }
  return grips;
}

// -1 if it is locked, or a follower that never moves.
int joint_to_drive(const Puppet& puppet, int node) {
  const Skeleton& skeleton = *puppet.scene.skeleton;
  const int index = carrying_joint(skeleton, node);
  if (index < 0) return -1;
  const SkeletonJoint& joint = skeleton.joints[index];
  const bool locked =
      puppet.locked_joints.contains(joint.name) ||
      (joint.leader >= 0 && puppet.locked_joints.contains(skeleton.joints[joint.leader].name));
  return locked || joint.leader_scale == 0 ? -1 : index;
}

}  // namespace

std::vector<Grip> gizmo_grips(const Puppet& puppet, int node) {
  if (node < 0 || carrying_joint(*puppet.scene.skeleton, node) < 0) return {};
  if (puppet.forward) {
    const int joint = joint_to_drive(puppet, node);
    return joint < 0 ? std::vector<Grip>() : joint_grips(puppet, joint);
  }
  const Eigen::Vector3d origin = puppet.scene.world_from_node[node].translation();
  std::vector<Grip> grips;
  for (const Form form : {Form::kRing, Form::kArrow}) {
    for (int axis = 0; axis < 3; ++axis) {
      const Handle handle{form, origin, Eigen::Vector3d::Unit(axis),
                          Eigen::Vector3d::Unit((axis + 1) % 3)};
      grips.push_back({.handle = handle, .node = node, .color_axis = axis});
    }
  }
  grips.push_back({.handle = {Form::kDot, origin}, .node = node});
  return grips;
}

std::vector<Grip> pin_grips(const Puppet& puppet) {
  std::vector<Grip> grips;
  for (const v1::Pin& pin : puppet.pins.pins()) {
    const auto ends = goal_ends(puppet.scene, pin.goal());
    if (!ends || !ends->target) continue;
    grips.push_back({.handle = {Form::kDot, *ends->target}, .node = ends->node, .pin = pin.name()});
  }
  return grips;
}

std::optional<Grip> body_grip(const Puppet& puppet, const Lens& lens, const Hit& hit) {
  const Skeleton& skeleton = *puppet.scene.skeleton;
  if (carrying_joint(skeleton, hit.node) < 0) return std::nullopt;
  if (!puppet.forward) return Grip{.handle = {Form::kDot, hit.point}, .node = hit.node};
  const int joint = joint_to_drive(puppet, hit.node);
  if (joint < 0) return std::nullopt;

  Grip grip = joint_grips(puppet, joint).front();
  if (grip.slot < 0) grip = ring_grip(puppet.scene, joint, lens.towards_eye());
  // The handle is brought level with the point that is held, which then stays under the pointer.
  Handle& handle = grip.handle;
  if (handle.shape == Form::kArrow) {
    handle.origin = hit.point;
  } else {
    handle.origin += (hit.point - handle.origin).dot(handle.axis) * handle.axis;
  }
  return grip;
}

int grip_at(std::span<const Grip> grips, const Lens& lens, const Eigen::Vector2d& pointer) {
  int nearest = -1;
  double least_pt = kUnbounded;
  for (int i = 0; i < std::ssize(grips); ++i) {
    const auto miss = miss_pt(grips[i].handle, lens, pointer);
    if (!miss || *miss >= least_pt) continue;
    least_pt = *miss;
    nearest = i;
  }
  return nearest;
}

bool yields_to_body(const Grip& grip, const Lens& lens, const Eigen::Vector2d& pointer) {
  if (grip.color_axis < 0 || grip.handle.shape != Form::kRing) return false;
  const auto middle = lens.project(grip.handle.origin);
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
