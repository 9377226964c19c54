#include "common/grab/grab.h"

#include <algorithm>

#include "common/grab/grips.h"
#include "common/grab/limb.h"
#include "common/kinematics/limb.h"
#include "common/model/rotation.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"

namespace rigcast::grab {
namespace {

constexpr double kTrunkStiffness = 40;

// Whether the node is a humanoid's hips, with a joint at or above it that can carry the body. In
// many characters that is a root bone on the floor.
bool carries_body(const PosedRig& rig, int node) {
  return rig.body != nullptr && rig.body->sliding_root >= 0 && node == rig.body->bones.front().node;
}

bool is_grip(const PosedRig& rig, int node) {
  return rig.body != nullptr && std::ranges::count(grips_of(*rig.body), node, &Grip::node) > 0;
}

// A capture rests with its hips at the origin, and its clips lift it onto a floor at 0.
double floor_height(const PosedRig& rig) {
  const humanoid::Body& body = *rig.body;
  const double hips = body.up().dot(rig.world_from_node[body.bones.front().node].translation());
  const bool is_lifted = body.rest_floor < -body.leg_length / 2 && hips > body.leg_length / 4;
  return is_lifted ? 0 : body.rest_floor;
}

// The grab's own pin, or the one that holds the node: pulling against that would move nothing.
const v1::Pin* pin_to_move(const PosedRig& rig, const Grab& grab) {
  const std::string& node = rig.skeleton.nodes[grab.node].name;
  for (const v1::Pin& pin : rig.pins.pins()) {
    const v1::PoseGoal& pose = pin.goal().pose();
    const bool in_the_way =
        pin.goal().node() == node &&
        (grab.motion == v1::GRAB_MOTION_TURN ? pose.has_rotation() : pose.has_position());
    if (grab.pin.empty() ? in_the_way : pin.name() == grab.pin) return &pin;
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

// The feet are held by locking joints. A goal's `stop_at` would not do, since pins could still move
// those joints.
void restrain(const PosedRig& rig, const Limb& limb, v1::SolveIkRequest& problem) {
  auto& settings = *problem.mutable_joint_settings();
  for (const int joint : limb.planted_joints) {
    settings[rig.skeleton.joints[joint].name].set_locked(true);
  }
  // A natural solve knows by itself how much a trunk gives.
  if (problem.natural()) return;
  for (const int joint : limb.trunk_joints) {
    settings[rig.skeleton.joints[joint].name].set_stiffness(kTrunkStiffness);
    // A trunk that has leant after the pointer straightens again once the limb can do without it.
    wire::write_joint(rig.skeleton.joints[joint], rig.pose, *problem.mutable_posture());
  }
}

void choose_solver(const PosedRig& rig, const Grab& grab, const Limb& limb,
                   v1::SolveIkRequest& problem) {
  problem.set_root_motion(limb.whole_body);
  problem.set_natural(rig.body != nullptr && grab.natural);
  if (rig.body != nullptr && grab.on_floor) problem.set_floor(floor_height(rig));
  // A style decides how the trunk follows, so it is restrained only without one. A whole body
  // that no pin holds is merely carried, and keeps its pose under any style.
  if (grab.style.name().empty() || (limb.whole_body && rig.pins.pins().empty())) {
    return restrain(rig, limb, problem);
  }
  *problem.mutable_style() = grab.style;
  if (!problem.natural() || limb.whole_body ||
      rig.skeleton.joint_index.find(std::string(kFloatingBase)) >= 0)
    return;
  // Left to its default, the root moves just so far that the body stands on the floor.
  problem.clear_root_motion();
  problem.set_floor(floor_height(rig));
}

void hold_pin(const PosedRig& rig, int node, const v1::Pin& pin, v1::DragRequest& step) {
  *step.add_pins() = pin;
  if (!pin.goal().has_pole()) return;
  // The elbow swings while the wrist and the shoulder stay.
  const NameIndex& names = rig.skeleton.node_index;
  const v1::PoleGoal& pole = pin.goal().pole();
  const LimbEnds ends = limb_ends(
      rig.skeleton, node,
      {.upper_node = names.find(pole.upper_node()), .lower_node = names.find(pole.lower_node())});
  for (const int end : {ends.upper_node, ends.lower_node}) {
    if (end < 0) continue;
    wire::write(Eigen::Vector3d(rig.world_from_node[end].translation()),
                *add_pose_goal(rig.skeleton, end, 0, step).mutable_position());
  }
}

void hold_node(const PosedRig& rig, const Grab& grab, const Limb& limb, GrabPlan& plan) {
  const Skeleton& skeleton = rig.skeleton;
  const Eigen::Affine3d& world_from_node = rig.world_from_node[grab.node];
  v1::PoseGoal& place = add_pose_goal(skeleton, grab.node, 0, plan.step);
  // A foot is held by its ankle. Toes come nearer the hip as a knee straightens the last few
  // degrees, so lifting them would jam it against its limit. A pull on the edge of a hand or a
  // head would twist it, so those are held by their joints too.
  const bool by_joint = limb.foot || (grab.natural && !limb.whole_body && is_grip(rig, grab.node));
  const Eigen::Vector3d held = by_joint ? world_from_node.translation() : grab.point;
  wire::write(held, *place.mutable_position());
  // A node that is scaled flat has no coordinates for the point, and is held by its origin.
  const Eigen::Vector3d point = world_from_node.inverse() * held;
  if (point.allFinite()) wire::write(point, *place.mutable_point());
  const bool turning = grab.motion == v1::GRAB_MOTION_TURN;
  // A part that is simply pulled may turn as it likes, but a whole body would tumble.
  if (!turning && grab.motion != v1::GRAB_MOTION_SLIDE && !limb.whole_body) return;
  if (turning) plan.leading_goal = 1;
  // Where pins hold a body back, it stays upright rather than tilt for the last bit of reach.
  const bool upright = limb.whole_body && !turning &&
                       (carries_body(rig, grab.node) ||
                        skeleton.joints[carrying_joint(skeleton, grab.node)].dofs == 6);
  wire::write(Eigen::Quaterniond(nearest_rotation(world_from_node.linear())),
              *add_pose_goal(skeleton, grab.node, upright ? -1 : 1, plan.step).mutable_rotation());
}

}  // namespace

GrabPlan plan(const PosedRig& rig, const Grab& grab) {
  const Limb limb =
      carries_body(rig, grab.node) ? Limb{.whole_body = true} : find_limb(rig.skeleton, grab.node);
  GrabPlan planned;
  choose_solver(rig, grab, limb, *planned.step.mutable_problem());
  if (const v1::Pin* pin = pin_to_move(rig, grab)) {
    hold_pin(rig, grab.node, *pin, planned.step);
  } else {
    hold_node(rig, grab, limb, planned);
  }
  return planned;
}

}  // namespace rigcast::grab
