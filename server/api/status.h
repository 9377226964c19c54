#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace rigcast::api {

// The standard codes that the API uses, with the numbers that they have on every transport.
enum class StatusCode {
  kOk = 0,
  kCancelled = 1,
  kInvalidArgument = 3,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
  kUnauthenticated = 16,
};

// How a call ended.
struct Status {
  StatusCode code = StatusCode::kOk;
  std::string message{};
  // For kUnavailable: the server goes on, but its storage or its machine has failed this call.
  bool is_fault = false;

  [[nodiscard]] bool ok() const { return code == StatusCode::kOk; }
};

inline Status stopping_status() { return {StatusCode::kUnavailable, "the server is stopping"}; }

// Ends a call with exactly this status, such as one that another server gave.
class StatusError : public std::runtime_error {
 public:
  explicit StatusError(Status status)
      : std::runtime_error(status.message), status_(std::move(status)) {}

  [[nodiscard]] const Status& status() const { return status_; }

 private:
  Status status_;
};

// Such as "NOT_FOUND".
std::string_view status_name(StatusCode code);

// A serialised v1::StatusDetails, or nothing if the code and the message say all.
std::string status_details(const Status& status);

// The one place where an exception becomes a status. `method` is named if the fault is the
// server's.
Status status_of(const std::exception& error, std::string_view method);

}  // namespace rigcast::api
