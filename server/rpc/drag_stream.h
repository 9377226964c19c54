#pragma once

#include "rigcast/v1/pose_service.grpc.pb.h"
#include "rpc/backend.h"
#include "rpc/stream_loop.h"

namespace rigcast::rpc {

using PoseServiceBase = v1::PoseService::WithAsyncMethod_Drag<v1::PoseService::Service>;

void listen_for_drags(StreamLoop& loop, const Backend& backend, PoseServiceBase& service);

}  // namespace rigcast::rpc
