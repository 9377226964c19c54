#pragma once

#include <functional>
#include <set>
#include <string>
#include <thread>

#include "server/cluster/remote/shared_rigs.h"
#include "server/cluster/routing/open_calls.h"

namespace rigcast::cluster {

// A server's chores, done in the background for as long as this lives.
class Upkeep {
 public:
  struct Parts {
    state::Registry& registry;
    journal::Directory& directory;
    const Membership& membership;
    Owners& owners;
    Peers& peers;
    SharedRigs& rigs;
    OpenCalls& calls;
  };

  // `on_lease` is called whenever the server loses its lease, or has one again.
  Upkeep(Parts parts, std::function<void()> on_lease);

 private:
  // This never waits for the database, since it has most to do when that is away.
  void follow_lease();

  void tidy();
  void release_empty_names();
  void check_standbys();

  const Parts parts_;
  const std::function<void()> on_lease_;
  journal::ServerId lease_;
  std::set<std::string> empty_names_;  // At the last look.
  bool has_warned_of_standbys_ = false;
  std::jthread follower_;
  std::jthread tidier_;
};

}  // namespace rigcast::cluster
