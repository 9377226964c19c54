#pragma once

#include <grpcpp/server_context.h>

#include <string_view>

namespace rigcast::rpc {

// "NOT_FOUND".
std::string_view status_name(grpc::StatusCode code);

// The server's own failures are errors, refusals of access are warnings, and the rest is debugging.
// `user` is empty if the caller was not admitted.
void log_call(const grpc::ServerContext& context, std::string_view method, std::string_view user,
              const grpc::Status& status, double time_s);

// Makes gRPC and protobuf write to the server's log, in its format.
void capture_library_logs();

}  // namespace rigcast::rpc
