#include "tests/bench/service/contest.h"

#include <grpcpp/grpcpp.h>

#include <algorithm>

#include "common/base/error.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rigcast/v1/watch_service.grpc.pb.h"

namespace rigcast::bench {

Contest::Contest() : server_({test::source_dir() / "examples/humanoid.rig"}) {
  take_samples();
  bare_ = std::make_unique<test::Process>(std::vector<std::string>{
      test::program_path("bench-service"), "--bare", bare_port_.address(), samples_.path()});
  if (!bare_->wait_for_output("listening")) {
    fail(ErrorCode::kUnavailable, "the bare server did not start: {}", bare_->err());
  }
}

std::array<Measured, 2> Contest::contenders() {
  return {Measured{server_.address(), server_.process().pid()},
          Measured{bare_port_.address(), bare_->pid()}};
}

void Contest::take_samples() {
  const client::Client client = server_.connect();
  v1::GetPoseRequest get;
  get.set_rig(kHumanoid);
  samples_.write("reply", client.call<v1::GetPoseResponse>(get).SerializeAsString());

  grpc::ClientContext watch_context;
  grpc::ClientContext drag_context;
  const auto watch = v1::WatchService::Stub(client.channel()).WatchRig(&watch_context);
  const auto drag = v1::PoseService::Stub(client.channel()).Drag(&drag_context);
  v1::WatchRigRequest open;
  open.set_rig(kHumanoid);
  v1::WatchRigResponse state;
  v1::DragResponse step;
  bool ok = watch->Write(open) && watch->Read(&state);
  for (std::uint64_t i = 1; ok && i <= 3; ++i) {
    ok = drag->Write(drag_step(i)) && drag->Read(&step);
    while (ok && state.sequence() < step.sequence()) ok = watch->Read(&state);
  }
  if (!ok) fail(ErrorCode::kUnavailable, "the drag failed: {}", drag->Finish().error_message());
  state_bytes_ = state.ByteSizeLong();
  samples_.write("state", state.SerializeAsString());
  samples_.write("step", step.SerializeAsString());

  v1::DragRequest cancel;
  cancel.set_cancel(true);
  drag->Write(cancel);
  while (drag->Read(&step)) {
  }
  watch_context.TryCancel();
}

double milliseconds(SteadyClock::duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

double time_get_pose_ms(const std::shared_ptr<grpc::Channel>& channel, const std::string& rig) {
  v1::PoseService::Stub stub(channel);
  grpc::ClientContext context;
  v1::GetPoseRequest request;
  request.set_rig(rig);
  v1::GetPoseResponse reply;
  const auto start = SteadyClock::now();
  const grpc::Status status = stub.GetPose(&context, request, &reply);
  if (!status.ok()) fail(ErrorCode::kUnavailable, "GetPose failed: {}", status.error_message());
  return milliseconds(SteadyClock::now() - start);
}

}  // namespace rigcast::bench
