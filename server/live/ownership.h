#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/live/feed.h"
#include "server/rigs/not_owner.h"
#include "server/store/journal.h"

namespace rigcast::state {

// How a registry that shares its store with other servers learns which rigs are its own, and sees
// the rest. Whatever may wait fails with kUnavailable or NotOwner while a rig is changing hands.
// Thread-safe.
class Ownership {
 public:
  virtual ~Ownership() = default;

  // Of this server's claim on the name, or 0. It never waits.
  [[nodiscard]] virtual journal::Epoch held_epoch(const std::string& rig) const = 0;

  // Claims the name if nobody owns it. Throws NotOwner if another server does.
  virtual journal::Epoch require(const std::string& rig) = 0;

  // The present state of a rig that another server owns, or null if there is no such rig. Nothing
  // if the name is this server's.
  virtual std::optional<std::shared_ptr<const Snapshot>> copy_of(const std::string& rig) = 0;

  // A watch on a name that another server owns. Null if it is this server's.
  virtual std::unique_ptr<Watch> relay(const std::string& rig, const std::string& user,
                                       std::function<void()> wake) = 0;

  // The rigs of all servers, by name.
  virtual std::vector<v1::RigInfo> list() = 0;

  // Frees the memory of one copy. False if there is none.
  virtual bool drop_copy() = 0;
};

}  // namespace rigcast::state
