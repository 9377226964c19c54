#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/cluster/peers/peers.h"
#include "server/rigs/snapshot.h"

namespace rigcast::cluster {

// The states of other servers' rigs, on which this one computes. The owner is asked before each use
// whether the copy is current, so that a read sees every change that came before it. Thread-safe.
class Copies {
 public:
  Copies(Peers& peers, state::Structures& structures) : peers_(peers), structures_(structures) {}

  // Null if there is no such rig.
  std::shared_ptr<const state::Snapshot> fetch(const std::string& rig, const Peer& owner);

  // Drops the one that was used least recently. False if there is none.
  bool drop_one();
  void drop_unused();

 private:
  struct Copy {
    journal::Epoch epoch = 0;  // Of the owner's claim.
    std::shared_ptr<const state::Snapshot> snapshot = std::make_shared<state::Snapshot>();
    Uptime used_at{};
  };

  Copy last_copy(const std::string& rig);

  Peers& peers_;
  state::Structures& structures_;
  std::mutex mutex_;
  std::map<std::string, Copy> copies_;
};

}  // namespace rigcast::cluster
