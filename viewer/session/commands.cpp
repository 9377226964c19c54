// The changes that both keys and buttons make.

#include <algorithm>

#include "kinematics/fk.h"
#include "model/rotation.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "session/session.h"
#include "wire/geometry.h"

namespace rigcast::viewer {
namespace {

template <class Response, class Request>
Session::Job go_back(const std::string& rig) {
  return [rig](const client::Client& client, const client::CallOptions& options) {
    Request request;
    request.set_rig(rig);
    return client.call<Response>(request, options).change().summary();
  };
}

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
  say(view_only() ? "Your token lets you watch, but not change the rig" : "No rig is connected",
      true);
  return false;
}

bool Session::require_selection() {
  if (!require_editing()) return false;
  if (selected_node_ < 0) say("Click a part of the rig first");
  return selected_node_ >= 0;
}

void Session::undo() {
  if (require_editing()) run(go_back<v1::UndoResponse, v1::UndoRequest>(rig_));
}

void Session::redo() {
  if (require_editing()) run(go_back<v1::RedoResponse, v1::RedoRequest>(rig_));
}

void Session::reset_pose() {
  if (!require_editing()) return;
  v1::UpdatePoseRequest request;
  request.set_reset(true);
  send<v1::UpdatePoseResponse>(request);
}

void Session::reset_selection() {
  if (!require_selection()) return;
  const int end = skeleton()->nodes[selected_node_].subtree_end;
  v1::UpdatePoseRequest request;
  for (const SkeletonJoint& joint : skeleton()->joints) {
    if (joint.width > 0 && joint.node >= selected_node_ && joint.node < end) {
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
  if (!require_selection() || remove_pin(selected_name_)) return;
  const Eigen::Affine3d place = world_from_node(*skeleton(), state_->pose, selected_node_);
  v1::UpdatePinsRequest request;
  v1::Goal& goal = *request.add_set()->mutable_goal();
  goal.set_node(selected_name_);
  wire::write(Eigen::Vector3d(place.translation()), *goal.mutable_pose()->mutable_position());
  wire::write(Eigen::Quaterniond(nearest_rotation(place.linear())),
              *goal.mutable_pose()->mutable_rotation());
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
