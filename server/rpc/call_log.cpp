#include "rpc/call_log.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>

#include <array>
#include <atomic>
#include <ctime>

#include "logs/logs.h"

namespace rigcast::rpc {
namespace {

// Strangers can cause refusals and library errors at will, but must not fill the disk with them.
class OncePerSecond {
 public:
  logs::Level lower_repeats(logs::Level level) {
    const std::time_t now = std::time(nullptr);
    return last_.exchange(now) == now ? logs::Level::kDebug : level;
  }

 private:
  std::atomic<std::time_t> last_ = 0;
};

logs::Level call_level(grpc::StatusCode code) {
  static OncePerSecond refusals;
  if (code == grpc::UNAUTHENTICATED || code == grpc::PERMISSION_DENIED) {
    return refusals.lower_repeats(logs::Level::kWarning);
  }
  return code == grpc::INTERNAL || code == grpc::DATA_LOSS ? logs::Level::kError
                                                           : logs::Level::kDebug;
}

void log_library(std::string_view library, bool last_words, std::string_view message) {
  static OncePerSecond errors;
  logs::write(last_words ? logs::Level::kError : errors.lower_repeats(logs::Level::kWarning),
              "library message", {{"library", library}, {"message", message}});
}

}  // namespace

std::string_view status_name(grpc::StatusCode code) {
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
  return kNames.at(code);
}

void log_call(const grpc::ServerContext& context, std::string_view method, std::string_view user,
              const grpc::Status& status, double time_s) {
  const logs::Level level = call_level(status.error_code());
  if (!logs::enabled(level)) return;
  logs::write(level, "call ended",
              {{"method", method},
               {"status", status_name(status.error_code())},
               {"user", user},
               {"peer", context.peer()},
               {"seconds", time_s},
               {"error", status.error_message()}});
}

void capture_library_logs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    log_library("grpc", std::string_view(entry->message).starts_with("assertion failed"),
                entry->message);
  });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& message) {
        log_library("protobuf", level == google::protobuf::LOGLEVEL_FATAL, message);
      });
}

}  // namespace rigcast::rpc
