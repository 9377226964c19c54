#include <vector>

#include "common/wire/pose.h"
#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/operations/named_poses.h"
#include "server/operations/posing.h"

namespace rigcast::api {
namespace {

void write_pose_page(const state::Snapshot& snapshot, const Pose& pose,
                     const v1::GetPoseRequest& request, v1::GetPoseResponse& response) {
  const std::vector<SkeletonJoint>& joints = snapshot.skeleton().joints;
  wire::JointMap& out = *response.mutable_joints();
  state::stamp(snapshot, response);
  fill_page(request, response, snapshot.stored.structure->hash, joints.size(),
            [&](std::size_t index, Page& page) {
              const SkeletonJoint& joint = joints[index];
              if (joint.width == 0) return true;
              wire::write_joint(joint, pose, out);
              const std::size_t name_bytes =
                  joint.name.size() * (request.with_joint_names() ? 2 : 1);
              if (!page.admit(name_bytes + out.at(joint.name).ByteSizeLong())) {
                out.erase(joint.name);
                return false;
              }
              if (request.with_joint_names()) response.add_joint_names(joint.name);
              return true;
            });
}

std::vector<v1::NamedPoseInfo> named_pose_infos(const state::Items& items) {
  std::vector<v1::NamedPoseInfo> infos;
  for (const internal::Item* item : state::items_of(items, internal::Item::kNamedPose)) {
    infos.push_back(item->named_pose());
  }
  return infos;
}

}  // namespace

void get_pose(const Call& call, const state::Snapshot& now, const v1::GetPoseRequest& request,
              v1::GetPoseResponse& response) {
  if (request.named_pose().empty()) return write_pose_page(now, *now.pose, request, response);
  const Pose pose =
      state::read_named_pose(call.registry().assets(), now.stored, request.named_pose());
  write_pose_page(now, pose, request, response);
}

void update_pose(const Call& call, const v1::UpdatePoseRequest& request,
                 v1::UpdatePoseResponse& response) {
  state::stamp(state::update_pose(call.registry(), request, call.user()).rig(), response);
}

void apply_ik(const Call& call, const v1::ApplyIkRequest& request, v1::ApplyIkResponse& response) {
  response = state::apply_ik(call.registry(), request, call.user(), call.cancelled());
}

void list_pins(const Call& /*call*/, const state::Snapshot& now, const v1::ListPinsRequest& request,
               v1::ListPinsResponse& response) {
  fill_page_by_name(request, response, now.pins->pins(), *response.mutable_pins());
}

void update_pins(const Call& call, const v1::UpdatePinsRequest& request,
                 v1::UpdatePinsResponse& response) {
  state::stamp(state::update_pins(call.registry(), request, call.user(), call.cancelled()).rig(),
               response);
}

void save_named_pose(const Call& call, const v1::SaveNamedPoseRequest& request,
                     v1::SaveNamedPoseResponse& response) {
  response.set_revision(
      state::save_named_pose(call.registry(), request, call.user()).rig().revision());
}

void list_named_poses(const Call& /*call*/, const state::Snapshot& now,
                      const v1::ListNamedPosesRequest& request,
                      v1::ListNamedPosesResponse& response) {
  fill_page_by_name(request, response, named_pose_infos(*now.stored.items),
                    *response.mutable_poses());
}

void apply_named_pose(const Call& call, const v1::ApplyNamedPoseRequest& request,
                      v1::ApplyNamedPoseResponse& response) {
  state::stamp(state::apply_named_pose(call.registry(), request, call.user()).rig(), response);
}

void delete_named_pose(const Call& call, const v1::DeleteNamedPoseRequest& request,
                       v1::DeleteNamedPoseResponse& response) {
  response.set_revision(
      state::delete_named_pose(call.registry(), request, call.user()).rig().revision());
}

}  // namespace rigcast::api
