#pragma once

#include <grpcpp/server_context.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "model/error.h"
#include "rpc/backend.h"

namespace rigcast::rpc {

// One call, unary or streaming. Every handler runs through admit(), attempt() and end().
class Call {
 public:
  // `method` is its name in the .proto file, without the service.
  Call(const Backend& backend, grpc::ServerContext& context, std::string_view method)
      : backend_(backend), context_(context), method_(method) {}

  // Throws unless the caller may make this call.
  void admit();

  // The one place where an exception becomes a status.
  template <class Work>
  grpc::Status attempt(Work&& work) const {
    try {
      std::forward<Work>(work)();
      return grpc::Status::OK;
    } catch (const std::exception& error) {
      return status_of(error);
    }
  }

  // Takes note of how the call ended.
  void end(const grpc::Status& status) const;

  // These need admit() to have passed.
  [[nodiscard]] const access::Caller& caller() const { return pass_->caller(); }
  [[nodiscard]] const std::string& user() const { return caller().name; }

  // For long work to poll. It also turns true at the call's deadline and when the server stops.
  // Not for the handlers of a StreamLoop, which are told.
  [[nodiscard]] std::function<bool()> cancelled() const {
    return [context = &context_] { return context->IsCancelled(); };
  }

 private:
  [[nodiscard]] grpc::Status status_of(const std::exception& error) const;

  const Backend& backend_;
  grpc::ServerContext& context_;
  std::string_view method_;
  std::optional<std::chrono::steady_clock::time_point> start_;
  std::optional<access::Gate::Pass> pass_;
};

// The base of each service's handlers. They pass `__func__` as the method.
template <class Service>
class Handlers : public Service {
 public:
  explicit Handlers(const Backend& backend) : backend_(backend) {}

 protected:
  // Runs `work(const Call&)`.
  template <class Work>
  grpc::Status serve(grpc::ServerContext* context, std::string_view method, Work work) const {
    Call call(backend_, *context, method);
    grpc::Status status = call.attempt([&] {
      call.admit();
      work(std::as_const(call));
    });
    call.end(status);
    return status;
  }

  // Runs `work(const state::Snapshot&, const Call&)` on a rig's latest state. Errors name the rig.
  template <class Work>
  grpc::Status read(grpc::ServerContext* context, std::string_view method, const std::string& rig,
                    Work work) const {
    return serve(context, method, [&](const Call& call) {
      const auto snapshot = registry().present(rig);
      in_context("rig", rig, [&] { work(*snapshot, call); });
    });
  }

  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] state::Registry& registry() const { return backend_.registry; }

 private:
  const Backend& backend_;
};

}  // namespace rigcast::rpc
