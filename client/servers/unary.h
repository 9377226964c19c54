#pragma once

#include <grpcpp/support/status.h>

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>

#include "client/client.h"

// Single calls on a given channel, with no retry.
namespace rigcast::client {

// `path` is "/package.Service/Method".
grpc::Status send_once(const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context,
                       const std::string& path, const google::protobuf::Message& request,
                       google::protobuf::Message& response);

enum class Health {
  kServing,
  kNotServing,  // It answered, and said anything else.
  kUnconnected,
  kSilent,  // Nothing came back in time.
};

// gRPC's standard health check, which needs no token and waits for no rig.
Health check_health(const std::shared_ptr<grpc::Channel>& channel,
                    std::chrono::milliseconds patience, const std::stop_token& stop);

}  // namespace rigcast::client
