#include "server/cluster/routing/patience.h"

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

namespace rigcast::cluster {
namespace {

constexpr std::chrono::milliseconds kFirstPause{5};
constexpr std::chrono::milliseconds kLongestPause{80};
constexpr std::chrono::milliseconds kTimeToAnswer{100};

}  // namespace

void Patience::persist(const api::Call& call, const std::function<void()>& attempt,
                       const std::function<bool()>& may_repeat) const {
  std::optional<Uptime> give_up_at;
  for (auto pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    try {
      membership_.require_database();
      return attempt();
    } catch (const std::runtime_error& error) {
      api::Status status = api::status_of(error, call.method());
      if (status.code != api::StatusCode::kUnavailable || call.is_from_peer()) throw;
      if (!give_up_at) give_up_at = uptime() + limit_;
      const bool is_last_server = membership_.has_left() && membership_.peers().empty();
      if (is_last_server || membership_.time_cut_off() > kGrace || uptime() + pause > *give_up_at ||
          !may_repeat() ||
          std::chrono::system_clock::now() + pause + kTimeToAnswer > call.context().deadline()) {
        // Trying this server again at once would not help.
        status.is_fault = !membership_.has_left();
        throw api::StatusError(std::move(status));
      }
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace rigcast::cluster
