#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/cluster/options.h"
#include "server/store/directory.h"

namespace rigcast::cluster {

// Time since the machine started. Unlike the steady clock, it runs on while the machine sleeps, as
// the database's clock does.
using Uptime = std::chrono::nanoseconds;
Uptime uptime();

// Another server.
struct Peer {
  journal::ServerId id = 0;
  std::string address;
  Uptime seen_at{};  // Its lease was running at some moment before this.
};

// This server's lease, and the list of the others. The lease is taken to end a little before the
// database ends it, so this server has stopped answering for its rigs before another can claim
// them. Once it has lapsed it is never used again: the server joins anew, owning nothing.
// Thread-safe.
class Membership {
 public:
  Membership(journal::Directory& directory, const Options& options);
  ~Membership();

  // Takes a lease, or throws, and then keeps one for as long as the database allows.
  void join(std::string address);

  // Frees this server's rigs for the others. It goes on following who they are.
  void leave();

  // 0 unless the lease is sure to be running.
  [[nodiscard]] journal::ServerId id() const;
  [[nodiscard]] bool has_left() const;

  // Zero while the database is in reach.
  [[nodiscard]] std::chrono::nanoseconds time_cut_off() const;
  // Fails with kUnavailable, and the cause, unless that is zero.
  void require_database() const;

  // Whether its lease has ended, or this server can no longer tell.
  [[nodiscard]] bool has_gone(const Peer& peer) const;
  [[nodiscard]] std::vector<Peer> peers() const;

  // Makes peers() include those that have only just joined, if the database answers.
  void refresh();

 private:
  // Returns the pause before the next.
  std::chrono::nanoseconds beat();
  // These two need `lease_mutex_` held.
  void take_lease();
  void renew_lease();
  // Returns the time until another server's lease may end.
  std::chrono::nanoseconds read_members();
  [[nodiscard]] Uptime safe_end(Uptime asked_at) const;

  journal::Directory& directory_;
  const std::string release_;
  const std::chrono::milliseconds lease_;
  std::mutex lease_mutex_;  // Held while the database is asked about the lease. Guards the next.
  std::string address_;

  mutable std::mutex mutex_;  // Guards the six below.
  journal::ServerId id_ = 0;
  Uptime lease_ends_ = uptime();
  bool has_left_ = false;
  std::string trouble_;  // Why the last beat failed. Empty if it did not.
  std::vector<Peer> peers_;
  Uptime peers_asked_at_{};

  std::jthread heart_;
};

}  // namespace rigcast::cluster
