#pragma once

#include <atomic>
#include <cstdint>

#include "server/cluster/peers/peers.h"
#include "server/cluster/routing/patience.h"

namespace rigcast::cluster {

// What is needed to bring a call to the server that can serve it.
struct Routes {
  Membership& membership;
  Owners& owners;
  Peers& peers;
  Patience patience;
  std::atomic<std::uint64_t> forwarded_calls = 0;
};

}  // namespace rigcast::cluster
