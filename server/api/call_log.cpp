#include "server/api/call_log.h"

#include <atomic>
#include <ctime>

#include "server/logs/logs.h"

namespace rigcast::api {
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

logs::Level call_level(const Status& status) {
  const StatusCode code = status.code;
  static OncePerSecond refusals;
  if (code == StatusCode::kUnauthenticated || code == StatusCode::kPermissionDenied) {
    return refusals.lower_repeats(logs::Level::kWarning);
  }
  return code == StatusCode::kInternal || code == StatusCode::kDataLoss || status.is_fault
             ? logs::Level::kError
             : logs::Level::kDebug;
}

}  // namespace

void log_call(const CallContext& context, std::string_view method, std::string_view user,
              const Status& status, double time_s) {
  const logs::Level level = call_level(status);
  if (!logs::enabled(level)) return;
  logs::write(level, "call ended",
              {{"method", method},
               {"status", status_name(status.code)},
               {"user", user},
               {"peer", context.peer()},
               {"seconds", time_s},
               {"error", status.message}});
}

void log_turned_away(std::string_view peer, std::string_view reason) {
  static OncePerSecond refusals;
  logs::write(refusals.lower_repeats(logs::Level::kWarning), "peer turned away",
              {{"peer", peer}, {"reason", reason}});
}

void log_library(std::string_view library, bool fatal, std::string_view message) {
  static OncePerSecond errors;
  logs::write(fatal ? logs::Level::kError : errors.lower_repeats(logs::Level::kWarning),
              "library message", {{"library", library}, {"message", message}});
}

}  // namespace rigcast::api
