#pragma once

#include <grpcpp/server_context.h>

#include <string>
#include <string_view>

#include "server/api/call.h"

namespace rigcast::rpc {

// A gRPC call as the API sees it.
class GrpcContext final : public api::CallContext {
 public:
  explicit GrpcContext(grpc::ServerContext& context) : context_(context) {}

  [[nodiscard]] std::string_view metadata(const char* key) const override {
    const auto found = context_.client_metadata().find(key);
    if (found == context_.client_metadata().end()) return {};
    return {found->second.data(), found->second.size()};
  }
  [[nodiscard]] std::string peer() const override { return context_.peer(); }
  [[nodiscard]] bool cancelled() const override { return context_.IsCancelled(); }
  [[nodiscard]] std::chrono::system_clock::time_point deadline() const override {
    return context_.deadline();
  }
  void cancel() override { context_.TryCancel(); }

 private:
  grpc::ServerContext& context_;
};

inline grpc::Status to_grpc(const api::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code), status.message, api::status_details(status)};
}

}  // namespace rigcast::rpc
