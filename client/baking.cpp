#include "client/baking.h"

#include "client/retry.h"
#include "rigcast/v1/authoring_service.grpc.pb.h"

namespace rigcast::client {

v1::BakeClipResponse bake_clip(const Client& client, v1::BakeClipRequest request,
                               const std::function<void(const v1::BakeClipResponse&)>& on_progress,
                               const CallOptions& options) {
  if (request.request_id().empty()) request.set_request_id(new_request_id());
  v1::AuthoringService::Stub stub(client.channel());
  v1::BakeClipResponse last;
  with_retries(client, options, [&](grpc::ClientContext& context) {
    const auto reader = stub.BakeClip(&context, request);
    for (v1::BakeClipResponse progress; reader->Read(&progress); last = progress) {
      if (on_progress) on_progress(progress);
    }
    return reader->Finish();
  });
  return last;
}

}  // namespace rigcast::client
