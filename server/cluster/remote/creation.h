#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "server/cluster/peers/peers.h"

namespace rigcast::cluster {

// Runs `load`, which can only create the rig on this server, until the rig exists. Another server
// may hold the bare name, for a watcher who waits for it or for a load of its own. It is asked to
// give that up. Throws the last failure once `limit` has passed.
void create_rig_here(Owners& owners, Peers& peers, const std::string& rig,
                     const std::function<void()>& load, std::chrono::milliseconds limit);

}  // namespace rigcast::cluster
