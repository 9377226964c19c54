// The changes that both keys and buttons make.

#include <algorithm>

#include "common/kinematics/fk.h"
#include "common/model/rotation.h"
#include "common/wire/geometry.h"
#include "rigcast/v1/pose_service.pb.h"
#include "viewer/session/session.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/session/shot/undo_steps.h"

namespace rigcast::viewer {
namespace {

// Aims at a point that the elbow or knee at `node` already faces, so that the new pin moves
// nothing. Unset if the node is not in the middle of a limb.
std::optional<v1::Goal> pole_goal(const Skeleton& skeleton, const Pose& pose, int node) {
  const auto apart = [&](int at) {
    return !parent_from_node(skeleton, skeleton.rest_pose, at).translation().isZero(1e-9);
  };
  int upper = node;
  while (upper >= 0 && !apart(upper)) upper = skeleton.nodes[upper].parent;
  if (upper >= 0) upper = skeleton.nodes[upper].parent;
  int lower = node + 1;
  while (lower < skeleton.nodes[node].subtree_end && !apart(lower)) ++lower;
  if (upper < 0 || lower == skeleton.nodes[node].subtree_end) return std::nullopt;

  const Eigen::Vector3d start = world_from_node(skeleton, pose, upper).translation();
  const Eigen::Vector3d middle = world_from_node(skeleton, pose, node).translation();
  const Eigen::Vector3d end = world_from_node(skeleton, pose, lower).translation();
  const double length = (middle - start).norm() + (end - middle).norm();
  if (length == 0) return std::nullopt;
  const Eigen::Vector3d along = (end - start).normalized();
  Eigen::Vector3d out = middle - start - along * along.dot(middle - start);
  if (out.norm() < 1e-6 * length) out = along.unitOrthogonal();
  v1::Goal goal;
  goal.set_node(skeleton.nodes[node].name);
  wire::write(Eigen::Vector3d(middle + 0.6 * length * out.normalized()),
              *goal.mutable_pole()->mutable_target());
  // Otherwise the solver could meet the pole by leaning the spine.
  const int trunk = skeleton.nodes[upper].parent;
  if (trunk >= 0) goal.set_stop_at(skeleton.nodes[trunk].name);
  return goal;
}

}  // namespace

bool Session::require_editing() {
  if (can_edit()) return true;
  if (view_only()) {
    say("Your token lets you watch, but not change the rig", true);
  } else {
    say(playhead_->is_alone() ? "Only you see this frame. Press Rejoin to change the rig"
                              : "No rig is connected",
        true);
  }
  return false;
}

bool Session::require_selection() {
  if (!require_editing()) return false;
  if (selected_node_ < 0) say("Click a part of the rig first");
  return selected_node_ >= 0;
}

void Session::undo() {
  if (!require_editing()) return;
  run([rig = rig_, steps = undo_steps_](const client::Client& client,
                                        const client::CallOptions& options) {
    return steps->undo(client, rig, options);
  });
}

void Session::redo() {
  if (!require_editing()) return;
  run([rig = rig_, steps = undo_steps_](const client::Client& client,
                                        const client::CallOptions& options) {
    return steps->redo(client, rig, options);
  });
}

void Session::reset_pose() {
  if (!require_editing()) return;
  v1::UpdatePoseRequest request;
  request.set_reset(true);
  send<v1::UpdatePoseResponse>(request);
}

void Session::reset_selection() {
  if (!require_selection()) return;
  v1::UpdatePoseRequest request;
  for (const SkeletonJoint& joint : skeleton()->joints) {
    if (joint.width > 0 && is_under_selection(joint.node)) {
      request.add_reset_joints(joint.name);
    }
  }
  if (request.reset_joints().empty()) {
    say("No joint moves at or below " + selected_name_);
  } else {
    send<v1::UpdatePoseResponse>(request);
  }
}

void Session::toggle_lock() {
  if (!require_selection()) return;
  int joint = skeleton()->nodes[selected_node_].joint;
  if (joint >= 0 && skeleton()->joints[joint].leader >= 0) joint = skeleton()->joints[joint].leader;
  if (joint < 0 || skeleton()->joints[joint].dofs == 0) {
    say(selected_name_ + " has no joint to lock");
  } else {
    toggle_lock(joint);
  }
}

bool Session::remove_pin(const std::string& name) {
  if (!has_pin(name)) return false;
  v1::UpdatePinsRequest request;
  request.add_remove(name);
  send<v1::UpdatePinsResponse>(request);
  return true;
}

void Session::toggle_pin() {
  if (!require_selection()) return;
  const bool removes = has_pin(selected_name_);
  v1::UpdatePinsRequest request;
  for (const int node : selected_nodes()) {
    const std::string& name = skeleton()->nodes[node].name;
    if (removes && has_pin(name)) request.add_remove(name);
    if (removes || has_pin(name)) continue;
    const Eigen::Affine3d place = world_from_node(*skeleton(), state_->pose, node);
    v1::Goal& goal = *request.add_set()->mutable_goal();
    goal.set_node(name);
    wire::write(Eigen::Vector3d(place.translation()), *goal.mutable_pose()->mutable_position());
    wire::write(Eigen::Quaterniond(nearest_rotation(place.linear())),
                *goal.mutable_pose()->mutable_rotation());
  }
  send<v1::UpdatePinsResponse>(request);
}

void Session::toggle_pole() {
  if (!require_selection() || remove_pin(pole_name(selected_name_))) return;
  const auto goal = pole_goal(*skeleton(), state_->pose, selected_node_);
  if (!goal) {
    say("A pole target steers an elbow or a knee; select the middle of a limb");
    return;
  }
  v1::UpdatePinsRequest request;
  v1::Pin& pin = *request.add_set();
  pin.set_name(pole_name(selected_name_));
  pin.set_yielding(true);
  *pin.mutable_goal() = *goal;
  send<v1::UpdatePinsResponse>(request);
}

}  // namespace rigcast::viewer
