#include "rpc/call.h"

#include <new>

#include "model/validate.h"
#include "rpc/call_log.h"
#include "rpc/text.h"

namespace rigcast::rpc {
namespace {

// A status travels in metadata, which clients cap at 8 KiB, and escaping can triple its size.
constexpr std::size_t kMaxStatusBytes = 2'000;

grpc::StatusCode status_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::kInvalidArgument:
      return grpc::INVALID_ARGUMENT;
    case ErrorCode::kNotFound:
      return grpc::NOT_FOUND;
    case ErrorCode::kAlreadyExists:
      return grpc::ALREADY_EXISTS;
    case ErrorCode::kAborted:
      return grpc::ABORTED;
    case ErrorCode::kFailedPrecondition:
      return grpc::FAILED_PRECONDITION;
    case ErrorCode::kResourceExhausted:
      return grpc::RESOURCE_EXHAUSTED;
    case ErrorCode::kPermissionDenied:
      return grpc::PERMISSION_DENIED;
    case ErrorCode::kUnauthenticated:
      return grpc::UNAUTHENTICATED;
    case ErrorCode::kUnavailable:
      return grpc::UNAVAILABLE;
    case ErrorCode::kCancelled:
      return grpc::CANCELLED;
    case ErrorCode::kDataLoss:
      return grpc::DATA_LOSS;
    case ErrorCode::kInternal:
      break;
  }
  return grpc::INTERNAL;
}

std::string_view metadata_value(const grpc::ServerContext& context, const char* key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

}  // namespace

void Call::admit() {
  start_ = std::chrono::steady_clock::now();
  if (backend_.metrics != nullptr) backend_.metrics->call_began(method_);
  const access::Claim claim{method_, metadata_value(context_, "authorization"),
                            metadata_value(context_, "rigcast-user-bin")};
  pass_.emplace(backend_.gate, claim, [context = &context_] { context->TryCancel(); });
  require_name(user(), "user");
}

void Call::end(const grpc::Status& status) const {
  if (!start_) return;  // A stream can end before it is accepted.
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - *start_;
  log_call(context_, method_, pass_ ? std::string_view(user()) : "", status, time.count());
  if (backend_.metrics != nullptr) {
    backend_.metrics->call_ended(method_, status_name(status.error_code()), time.count());
  }
}

grpc::Status Call::status_of(const std::exception& error) const {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) {
    return {status_code(ours->code()), shortened(error.what(), kMaxStatusBytes)};
  }
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return {grpc::RESOURCE_EXHAUSTED, "the server is out of memory"};
  }
  return {grpc::INTERNAL,
          shortened(fmt::format("{} failed: {}", method_, error.what()), kMaxStatusBytes)};
}

}  // namespace rigcast::rpc
