#include "server/operations/humanoids.h"

#include <utility>

#include "common/base/error.h"
#include "common/humanoid/mirror.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "server/operations/clips.h"

namespace rigcast::state {
namespace {

std::pair<humanoid::Mirroring, std::string> read_mirroring(v1::Mirroring mirroring) {
  switch (mirroring) {
    case v1::MIRRORING_UNSPECIFIED:
    case v1::MIRRORING_FLIP:
      return {humanoid::Mirroring::kFlip, "flip the pose"};
    case v1::MIRRORING_LEFT_TO_RIGHT:
      return {humanoid::Mirroring::kLeftToRight, "mirror left to right"};
    case v1::MIRRORING_RIGHT_TO_LEFT:
      return {humanoid::Mirroring::kRightToLeft, "mirror right to left"};
    default:
      refuse("mirroring {} is unknown to this server", static_cast<int>(mirroring));
  }
}

template <class Response>
Draft draft_body_pose(const Contents& stored, Pose pose, std::string summary,
                      const std::vector<std::string>& warnings) {
  const Skeleton& skeleton = stored.skeleton();
  if (!ik::close_loops(skeleton, *stored.pose, pose).empty()) {
    fail(ErrorCode::kFailedPrecondition, "the rig's closed loops cannot close in that pose");
  }
  Response response;
  response.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  return {with_pose(stored, std::move(pose)), std::move(summary), 0, response.SerializeAsString()};
}

}  // namespace

v1::MirrorPoseResponse mirror_pose(Registry& registry, const v1::MirrorPoseRequest& request,
                                   const std::string& user) {
  return response_of<v1::MirrorPoseResponse>(
      registry.change(command_of(request, user), v1::CHANGE_KIND_POSE, [&](const Snapshot& now) {
        auto [mirroring, summary] = read_mirroring(request.mirroring());
        const int subtree =
            request.subtree().empty() ? -1 : now.skeleton().node_index.at(request.subtree());
        if (subtree >= 0) summary += " at " + request.subtree();
        Pose pose = *now.stored.pose;
        const std::vector<std::string> warnings =
            humanoid::mirror_pose(now.stored.structure->humanoid->body(), mirroring, subtree, pose);
        return draft_body_pose<v1::MirrorPoseResponse>(now.stored, std::move(pose),
                                                       std::move(summary), warnings);
      }));
}

humanoid::RetargetedPose retarget_pose(const PosedSource& source,
                                       const v1::ComputeRetargetedPoseRequest& request,
                                       const Structure& target, Pose& pose) {
  const humanoid::Body& body = target.humanoid->body();
  humanoid::PoseRetargeting options;
  if (request.has_source_floor())
    options.source_floor = wire::read(request.source_floor(), "source_floor");
  if (request.has_time_step()) options.time_step_s = wire::read(request.time_step(), "time_step");
  wire::read_joints(target.skeleton, request.seed(), pose);
  return humanoid::retarget_pose(source.structure->humanoid->body(), source.pose, body, options,
                                 pose);
}

v1::ApplyRetargetedPoseResponse apply_retargeted_pose(
    Registry& registry, const v1::ApplyRetargetedPoseRequest& request, const std::string& user,
    const std::function<PosedSource()>& find_source) {
  using Response = v1::ApplyRetargetedPoseResponse;
  const Command command = command_of(request, request.pose().rig(), user);
  if (const auto earlier = registry.archive().recall(command, v1::CHANGE_KIND_POSE))
    return response_of<Response>(*earlier);
  const PosedSource source = find_source();
  return response_of<Response>(
      registry.change(command, v1::CHANGE_KIND_POSE, [&](const Snapshot& now) {
        Pose solved = *now.stored.pose;
        const humanoid::RetargetedPose result =
            retarget_pose(source, request.pose(), *now.stored.structure, solved);
        Pose pose = *now.stored.pose;
        for (const int joint : result.joints)
          copy_numbers(now.skeleton().joints[joint], solved, pose);
        // The source goes unnamed, since a token for this rig alone can read its history.
        return draft_body_pose<Response>(now.stored, std::move(pose), "take another rig's pose",
                                         result.warnings);
      }));
}

}  // namespace rigcast::state
