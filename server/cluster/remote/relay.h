#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "rigcast/internal/peer.pb.h"
#include "server/cluster/peers/peers.h"
#include "server/live/feed.h"

namespace rigcast::cluster {

// One watch on another server's rig, repeated to all of its watchers here. It tells the owner who
// they are. It ends with its last watcher, or when the owner does, and then so do they.
// Thread-safe.
class Relay : public std::enable_shared_from_this<Relay> {
 public:
  Relay(std::string rig, const Peer& owner, Peers& peers, state::Structures& structures);

  [[nodiscard]] journal::ServerId owner_id() const { return owner_id_; }

  // Whether its thread has nothing more to do.
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  // Counts a watcher in, and gives the number of the report that tells the owner. Nothing if it
  // takes no more. open_watch() must follow.
  std::optional<std::uint64_t> add_watcher(const std::string& user);

  // Waits for the owner to answer that report, so that the watch does not open on a stale state.
  std::unique_ptr<state::Watch> open_watch(const std::string& user, std::uint64_t report,
                                           std::function<void()> wake);

 private:
  class Seat;

  void remove_watcher(const std::string& user);
  // It needs `mutex_` held.
  void send(std::uint32_t credits);
  void run();
  void repeat_states();

  const std::string rig_;
  const journal::ServerId owner_id_;
  state::Structures& structures_;
  const std::unique_ptr<PeerCall> call_;
  state::Feed feed_{state::Snapshot(), std::chrono::system_clock::now};
  std::atomic<bool> has_ended_ = false;

  std::mutex mutex_;  // Guards the rest.
  state::Watchers watchers_;
  bool takes_watchers_ = true;
  // One report is under way at a time, so that a crowd which joins at once costs the owner little.
  bool report_is_due_ = false;
  std::uint64_t sent_report_ = 0;
  std::uint64_t answered_report_ = 0;
  std::exception_ptr error_;
  std::condition_variable answered_;
  std::jthread thread_;  // Last, so that it is joined first.
};

}  // namespace rigcast::cluster
