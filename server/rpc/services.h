#pragma once

#include <grpcpp/impl/service_type.h>

#include <functional>
#include <memory>
#include <string>

#include "rpc/backend.h"

namespace rigcast::rpc {

class StreamLoop;

struct Service {
  std::string name;  // In full, as health checks give it.
  std::unique_ptr<grpc::Service> handlers;
  // If set, it is called once the server listens, to await the calls that are served on the loop.
  std::function<void(StreamLoop&)> listen{};
};

Service admin_service(const Backend& backend);
Service asset_service(const Backend& backend);
Service authoring_service(const Backend& backend);
Service clip_service(const Backend& backend);
Service export_service(const Backend& backend);
Service history_service(const Backend& backend);
Service ik_service(const Backend& backend);
Service kinematics_service(const Backend& backend);
Service mesh_service(const Backend& backend);
Service playback_service(const Backend& backend);
Service pose_service(const Backend& backend);
Service rig_service(const Backend& backend);
Service style_service(const Backend& backend);
Service watch_service(const Backend& backend);

}  // namespace rigcast::rpc
