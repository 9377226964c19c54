#include "client/servers/watchdog.h"

#include <grpcpp/client_context.h>

#include <algorithm>

#include "client/servers/unary.h"

namespace rigcast::client {
namespace {

constexpr std::chrono::milliseconds kWatchdogTick{250};
// These three add up to the time that it takes to leave a frozen server.
constexpr std::chrono::milliseconds kQuietTime{1500};
constexpr std::chrono::milliseconds kQuickCheck{500};
constexpr std::chrono::milliseconds kFreshCheck{2000};

}  // namespace

Watchdog::Guard::Guard(Watchdog& watchdog, Endpoint& server, grpc::ClientContext& context)
    : watchdog_(watchdog), server_(server), context_(context) {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.calls_.push_back(this);
}

Watchdog::Guard::~Guard() {
  const std::lock_guard lock(watchdog_.mutex_);
  std::erase(watchdog_.calls_, this);
}

Watchdog::Watchdog(ServerList& servers) : servers_(servers) {
  if (servers.has_several()) {
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }
}

void Watchdog::run(const std::stop_token& stop) {
  while (Endpoint* server = await_quiet_server(stop)) {
    if (should_leave(*server, stop)) {
      servers_.demote(*server);
      cancel_calls(*server);
    }
  }
}

// The one for which a call has waited longest in silence. Null once stopped.
Endpoint* Watchdog::await_quiet_server(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!tick_.wait_for(lock, stop, kWatchdogTick, [&] { return stop.stop_requested(); })) {
    Endpoint* quietest = nullptr;
    auto earliest = std::chrono::steady_clock::now() - kQuietTime;
    for (const Guard* call : calls_) {
      const auto quiet_since = std::max(call->start_, call->server_.heard_at.load());
      if (call->cancelled_ || quiet_since >= earliest) continue;
      earliest = quiet_since;
      quietest = &call->server_;
    }
    if (quietest != nullptr) return quietest;
  }
  return nullptr;
}

bool Watchdog::should_leave(Endpoint& server, const std::stop_token& stop) const {
  const auto last_heard = server.heard_at.load();
  // The first check may be stuck behind a transfer, so the second has a connection of its own.
  if (check_health(server.channel, kQuickCheck, stop) != Health::kSilent ||
      answers_afresh(server, stop)) {
    server.note_sign_of_life();
    return false;
  }
  // If no other answers either, the fault may be in our own network, and may pass.
  const auto is_better = [&](const Endpoint* other) {
    return other != &server && answers_afresh(*other, stop);
  };
  return std::ranges::any_of(servers_.in_order(), is_better) &&
         server.heard_at.load() == last_heard;
}

bool Watchdog::answers_afresh(const Endpoint& server, const std::stop_token& stop) const {
  const Health health = check_health(servers_.open_channel(server.address), kFreshCheck, stop);
  return health == Health::kServing || health == Health::kNotServing;
}

void Watchdog::cancel_calls(const Endpoint& server) {
  const std::lock_guard lock(mutex_);
  for (Guard* call : calls_) {
    if (&call->server_ != &server) continue;
    call->cancelled_ = true;
    call->context_.TryCancel();
  }
}

}  // namespace rigcast::client
