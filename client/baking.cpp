#include "client/baking.h"

#include <utility>

#include "client/progress.h"
#include "rigcast/v1/authoring_service.grpc.pb.h"

namespace rigcast::client {

v1::BakeClipResponse bake_clip(const Client& client, v1::BakeClipRequest request,
                               const std::function<void(const v1::BakeClipResponse&)>& on_progress,
                               const CallOptions& options) {
  using Stub = v1::AuthoringService::Stub;
  return call_with_progress<Stub>(client, &Stub::BakeClip, std::move(request), on_progress,
                                  options);
}

}  // namespace rigcast::client
