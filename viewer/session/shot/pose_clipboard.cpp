#include "viewer/session/shot/pose_clipboard.h"

#include <algorithm>

#include "common/humanoid/mirror.h"
#include "common/humanoid/twins.h"
#include "common/kinematics/subtree.h"
#include "common/wire/pose.h"

namespace rigcast::viewer {

void PoseClipboard::copy() {
  if (session_.skeleton() == nullptr) return;
  skeleton_ = session_.state()->skeleton;
  pose_ = session_.state()->pose;
  subtrees_ = session_.selected_nodes();
  session_.say(subtrees_.empty() ? "Copied the pose"
                                 : "Copied the pose of the selection and all below it");
}

void PoseClipboard::paste(bool mirrored) {
  if (!session_.require_editing()) return;
  if (!has_copy()) return session_.say("Copy a pose first, with Ctrl+C");
  if (mirrored && !session_.humanoid().body)
    return session_.say("Only a humanoid's pose can be mirrored", true);
  v1::UpdatePoseRequest request;
  request.set_clamp(true);
  if (mirrored) {
    write_mirrored(request);
  } else {
    for (const SkeletonJoint& joint : skeleton_->joints) {
      const auto holds = [&](int subtree) { return is_within(*skeleton_, joint.node, subtree); };
      if (subtrees_.empty() || std::ranges::any_of(subtrees_, holds))
        wire::write_joint(joint, pose_, *request.mutable_joints());
    }
  }
  if (request.joints().empty())
    return session_.say("No joint of the copied pose can take it here", true);
  session_.send<v1::UpdatePoseResponse>(request);
}

void PoseClipboard::write_mirrored(v1::UpdatePoseRequest& request) const {
  const humanoid::Recognition found = humanoid::recognise(*skeleton_);
  if (!found.body) return;
  const std::vector<humanoid::Twin> twins = humanoid::find_twins(*found.body);
  for (int subtree : subtrees_.empty() ? std::vector{-1} : subtrees_) {
    if (subtree >= 0 && is_within(*skeleton_, found.body->bones.front().node, subtree))
      subtree = -1;
    if (subtree >= 0 && twins[subtree].node < 0) continue;
    Pose flipped = pose_;
    for (const std::string& warning :
         humanoid::mirror_pose(*found.body, humanoid::Mirroring::kFlip, subtree, flipped))
      session_.say(warning, true);
    for (const SkeletonJoint& joint : skeleton_->joints) {
      if (subtree < 0 || is_within(*skeleton_, joint.node, twins[subtree].node))
        wire::write_joint(joint, flipped, *request.mutable_joints());
    }
  }
}

}  // namespace rigcast::viewer
