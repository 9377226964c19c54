#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "server/cluster/membership.h"
#include "server/rigs/name_locks.h"
#include "server/store/directory.h"

namespace rigcast::cluster {

// Who answers for a name. With neither set nobody does, as it has never had a rig.
struct Place {
  journal::Epoch epoch = 0;  // Not 0 if this server does.
  std::optional<Peer> peer{};
};

// Finds each rig's owner, and claims those that have none. What it remembers of other servers may
// be out of date, which they find out when they are asked. Thread-safe.
class Owners {
 public:
  enum class Unused { kLeave, kClaim };

  Owners(journal::Directory& directory, const Membership& membership)
      : directory_(directory), membership_(membership) {}

  // 0 unless this server owns the name at this moment. It never waits.
  [[nodiscard]] journal::Epoch held_epoch(const std::string& rig) const;

  // `unused` says what to do with a name that has never had a rig.
  Place locate(const std::string& rig, Unused unused = Unused::kLeave);

  // To be called when a server has failed to answer for a rig.
  void doubt(journal::ServerId server);

  void forget_old();

 private:
  [[nodiscard]] std::optional<Place> known_place(const std::string& rig) const;
  Place claim(const std::string& rig, Unused unused);
  [[nodiscard]] Peer heir_of(const std::string& rig) const;

  journal::Directory& directory_;
  const Membership& membership_;
  // Two claims of one name would each raise its epoch, and so end each other.
  state::NameLocks claiming_;
  mutable std::mutex mutex_;  // Guards the next.
  std::map<std::string, Peer> peers_by_rig_;
};

}  // namespace rigcast::cluster
