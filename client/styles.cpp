#include "client/styles.h"

#include <utility>

#include "client/progress.h"
#include "rigcast/v1/style_service.grpc.pb.h"

namespace rigcast::client {

v1::TrainStyleResponse train_style(
    const Client& client, v1::TrainStyleRequest request,
    const std::function<void(const v1::TrainStyleResponse&)>& on_progress,
    const CallOptions& options) {
  using Stub = v1::StyleService::Stub;
  return call_with_progress<Stub>(client, &Stub::TrainStyle, std::move(request), on_progress,
                                  options);
}

}  // namespace rigcast::client
