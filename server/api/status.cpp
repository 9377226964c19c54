#include "server/api/status.h"

#include <array>
#include <new>

#include "common/base/error.h"
#include "rigcast/v1/status.pb.h"
#include "server/api/text.h"
#include "server/rigs/not_owner.h"

namespace rigcast::api {
namespace {

// A status travels in metadata, which clients cap at 8 KiB, and escaping can triple its size.
constexpr std::size_t kMaxStatusBytes = 2'000;

StatusCode status_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::kInvalidArgument:
      return StatusCode::kInvalidArgument;
    case ErrorCode::kNotFound:
      return StatusCode::kNotFound;
    case ErrorCode::kAlreadyExists:
      return StatusCode::kAlreadyExists;
    case ErrorCode::kAborted:
      return StatusCode::kAborted;
    case ErrorCode::kFailedPrecondition:
      return StatusCode::kFailedPrecondition;
    case ErrorCode::kResourceExhausted:
      return StatusCode::kResourceExhausted;
    case ErrorCode::kPermissionDenied:
      return StatusCode::kPermissionDenied;
    case ErrorCode::kUnauthenticated:
      return StatusCode::kUnauthenticated;
    case ErrorCode::kUnavailable:
      return StatusCode::kUnavailable;
    case ErrorCode::kCancelled:
      return StatusCode::kCancelled;
    case ErrorCode::kDataLoss:
      return StatusCode::kDataLoss;
    case ErrorCode::kInternal:
      break;
  }
  return StatusCode::kInternal;
}

}  // namespace

std::string_view status_name(StatusCode code) {
  constexpr std::array kNames = {"OK",
                                 "CANCELLED",
                                 "UNKNOWN",
                                 "INVALID_ARGUMENT",
                                 "DEADLINE_EXCEEDED",
                                 "NOT_FOUND",
                                 "ALREADY_EXISTS",
                                 "PERMISSION_DENIED",
                                 "RESOURCE_EXHAUSTED",
                                 "FAILED_PRECONDITION",
                                 "ABORTED",
                                 "OUT_OF_RANGE",
                                 "UNIMPLEMENTED",
                                 "INTERNAL",
                                 "UNAVAILABLE",
                                 "DATA_LOSS",
                                 "UNAUTHENTICATED"};
  return kNames.at(static_cast<std::size_t>(code));
}

std::string status_details(const Status& status) {
  if (!status.is_fault) return {};
  v1::StatusDetails details;
  details.set_code(static_cast<int>(status.code));
  details.set_message(status.message);
  details.add_details()->PackFrom(v1::ServerFault());
  return details.SerializeAsString();
}

Status status_of(const std::exception& error, std::string_view method) {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) {
    return {status_code(ours->code()), shortened(error.what(), kMaxStatusBytes),
            ours->code() == ErrorCode::kUnavailable};
  }
  if (const auto* exact = dynamic_cast<const StatusError*>(&error)) {
    Status status = exact->status();
    status.message = shortened(status.message, kMaxStatusBytes);
    return status;
  }
  if (dynamic_cast<const state::NotOwner*>(&error) != nullptr) {
    return {StatusCode::kUnavailable, error.what()};
  }
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return {StatusCode::kResourceExhausted, "the server is out of memory"};
  }
  return {StatusCode::kInternal,
          shortened(fmt::format("{} failed: {}", method, error.what()), kMaxStatusBytes)};
}

}  // namespace rigcast::api
