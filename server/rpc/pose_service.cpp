#include <memory>
#include <vector>

#include "rpc/call.h"
#include "rpc/drag_stream.h"
#include "rpc/paging.h"
#include "rpc/services.h"
#include "state/named_poses.h"
#include "state/posing.h"
#include "wire/pose.h"

namespace rigcast::rpc {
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
              if (page.admit(joint.name.size() + out.at(joint.name).ByteSizeLong())) return true;
              out.erase(joint.name);
              return false;
            });
}

std::vector<v1::NamedPoseInfo> named_pose_infos(const state::Items& items) {
  std::vector<v1::NamedPoseInfo> infos;
  for (const internal::Item* item : state::items_of(items, internal::Item::kNamedPose)) {
    infos.push_back(item->named_pose());
  }
  return infos;
}

class PoseHandlers final : public Handlers<PoseServiceBase> {
 public:
  using Handlers::Handlers;

  grpc::Status GetPose(grpc::ServerContext* context, const v1::GetPoseRequest* request,
                       v1::GetPoseResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      if (request->named_pose().empty())
        return write_pose_page(now, *now.pose, *request, *response);
      const Pose pose =
          state::read_named_pose(registry().assets(), now.stored, request->named_pose());
      write_pose_page(now, pose, *request, *response);
    });
  }

  grpc::Status UpdatePose(grpc::ServerContext* context, const v1::UpdatePoseRequest* request,
                          v1::UpdatePoseResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      state::stamp(state::update_pose(registry(), *request, call.user()).rig(), *response);
    });
  }

  grpc::Status ApplyIk(grpc::ServerContext* context, const v1::ApplyIkRequest* request,
                       v1::ApplyIkResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response = state::apply_ik(registry(), *request, call.user(), call.cancelled());
    });
  }

  grpc::Status ListPins(grpc::ServerContext* context, const v1::ListPinsRequest* request,
                        v1::ListPinsResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      fill_page_by_name(*request, *response, now.pins->pins(), *response->mutable_pins());
    });
  }

  grpc::Status UpdatePins(grpc::ServerContext* context, const v1::UpdatePinsRequest* request,
                          v1::UpdatePinsResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      state::stamp(state::update_pins(registry(), *request, call.user(), call.cancelled()).rig(),
                   *response);
    });
  }

  grpc::Status SaveNamedPose(grpc::ServerContext* context, const v1::SaveNamedPoseRequest* request,
                             v1::SaveNamedPoseResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      response->set_revision(
          state::save_named_pose(registry(), *request, call.user()).rig().revision());
    });
  }

  grpc::Status ListNamedPoses(grpc::ServerContext* context,
                              const v1::ListNamedPosesRequest* request,
                              v1::ListNamedPosesResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      fill_page_by_name(*request, *response, named_pose_infos(*now.stored.items),
                        *response->mutable_poses());
    });
  }

  grpc::Status ApplyNamedPose(grpc::ServerContext* context,
                              const v1::ApplyNamedPoseRequest* request,
                              v1::ApplyNamedPoseResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      state::stamp(state::apply_named_pose(registry(), *request, call.user()).rig(), *response);
    });
  }

  grpc::Status DeleteNamedPose(grpc::ServerContext* context,
                               const v1::DeleteNamedPoseRequest* request,
                               v1::DeleteNamedPoseResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      response->set_revision(
          state::delete_named_pose(registry(), *request, call.user()).rig().revision());
    });
  }
};

}  // namespace

Service pose_service(const Backend& backend) {
  auto handlers = std::make_unique<PoseHandlers>(backend);
  const auto listen = [&backend, service = handlers.get()](StreamLoop& loop) {
    listen_for_drags(loop, backend, *service);
  };
  return {v1::PoseService::service_full_name(), std::move(handlers), listen};
}

}  // namespace rigcast::rpc
