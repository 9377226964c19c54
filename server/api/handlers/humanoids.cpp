#include "server/operations/humanoids.h"

#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "server/api/handlers/handlers.h"
#include "server/api/handlers/requested_pose.h"

namespace rigcast::api {
namespace {

v1::Recognition to_wire(humanoid::Evidence evidence) {
  switch (evidence) {
    case humanoid::Evidence::kNames:
      return v1::RECOGNITION_BY_NAMES;
    case humanoid::Evidence::kShape:
      return v1::RECOGNITION_BY_SHAPE;
    case humanoid::Evidence::kCorrections:
      return v1::RECOGNITION_BY_CORRECTIONS;
    case humanoid::Evidence::kNone:
      break;
  }
  return v1::RECOGNITION_UNSPECIFIED;
}

void write_body(const humanoid::Body& body, v1::GetBoneMapResponse& response) {
  using humanoid::Part;
  for (const humanoid::Bone& bone : body.bones) {
    const std::string& name = body.skeleton->nodes[bone.node].name;
    if (bone.part == Part::kSpine || bone.part == Part::kChest) response.add_spine(name);
    if (bone.part == Part::kNeck) response.add_neck(name);
  }
  wire::write(body.up(), *response.mutable_up());
  wire::write(Eigen::Vector3d(body.world_from_stage.col(0)), *response.mutable_forward());
  response.set_leg_length(body.leg_length);
  response.set_rest_floor(body.rest_floor);
}

state::PosedSource posed_source(const Call& call, const v1::ComputeRetargetedPoseRequest& request) {
  if (request.source_rig().empty()) refuse("give the source_rig whose pose is to be taken");
  state::PosedSource source;
  call.read_rig(request.source_rig(), [&](const state::Snapshot& now) {
    now.stored.structure->humanoid->body();  // So that it is the source which a refusal names.
    source = {now.stored.structure, requested_pose(now, request)};
  });
  return source;
}

}  // namespace

void get_bone_map(const Call& /*call*/, const state::Snapshot& now,
                  const v1::GetBoneMapRequest& /*request*/, v1::GetBoneMapResponse& response) {
  const humanoid::Recognition& found = now.stored.structure->humanoid->recognition();
  state::stamp(now, response);
  response.set_humanoid(found.body != nullptr);
  response.set_reason(found.reason);
  response.set_recognition(to_wire(found.evidence));
  for (const humanoid::ListedBone& listed : humanoid::list_bones(now.skeleton(), found)) {
    v1::MappedBone& bone = *response.add_bones();
    bone.set_role(listed.role.name());
    bone.set_node(listed.node);
    bone.set_corrected(listed.is_corrected);
    bone.set_required(listed.role.is_required());
  }
  if (found.body) write_body(*found.body, response);
}

void mirror_pose(const Call& call, const v1::MirrorPoseRequest& request,
                 v1::MirrorPoseResponse& response) {
  response = state::mirror_pose(call.registry(), request, call.user());
}

void compute_retargeted_pose(const Call& call, const v1::ComputeRetargetedPoseRequest& request,
                             v1::ComputeRetargetedPoseResponse& response) {
  const state::PosedSource source = posed_source(call, request);
  call.read_rig(request.rig(), [&](const state::Snapshot& now) {
    Pose pose = *now.pose;
    const humanoid::RetargetedPose result =
        state::retarget_pose(source, request, *now.stored.structure, pose);
    state::stamp(now, response);
    for (const int joint : result.joints)
      wire::write_joint(now.skeleton().joints[joint], pose, *response.mutable_joints());
    response.set_source_floor(result.source_floor);
    response.mutable_warnings()->Assign(result.warnings.begin(), result.warnings.end());
  });
}

void apply_retargeted_pose(const Call& call, const v1::ApplyRetargetedPoseRequest& request,
                           v1::ApplyRetargetedPoseResponse& response) {
  response = state::apply_retargeted_pose(call.registry(), request, call.user(),
                                          [&] { return posed_source(call, request.pose()); });
}

}  // namespace rigcast::api
