#include "server/store/common/upkeep.h"

#include <condition_variable>
#include <mutex>

#include "server/logs/logs.h"

namespace rigcast::store {

std::int64_t seconds_now(const Options& options) {
  return std::chrono::floor<std::chrono::seconds>(options.clock().time_since_epoch()).count();
}

Error storage_limit_error(std::uint64_t max_bytes) {
  return {ErrorCode::kResourceExhausted,
          fmt::format("this would pass the server's storage limit of {} bytes; delete a rig, or "
                      "raise --max-storage",
                      max_bytes)};
}

std::jthread collect_regularly(const Options& options,
                               std::function<void(const std::stop_token&)> collect) {
  if (options.collect_every.count() <= 0) return {};
  return std::jthread(
      [every = options.collect_every, collect = std::move(collect)](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any never;
        std::unique_lock lock(mutex);
        while (!never.wait_for(lock, stop, every, [&] { return stop.stop_requested(); })) {
          try {
            collect(stop);
          } catch (const Error& error) {
            logs::warning("collection failed", {{"error", error.what()}});
          }
        }
      });
}

}  // namespace rigcast::store
