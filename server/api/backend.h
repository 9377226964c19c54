#pragma once

#include "access/gate.h"
#include "metrics/metrics.h"
#include "state/registry.h"
#include "store/store.h"

namespace rigcast::rpc {

// What handlers work on. It outlives the server.
struct Backend {
  state::Registry& registry;
  access::Gate& gate;
  store::Store& store;                  // For backups alone.
  metrics::Metrics* metrics = nullptr;  // Null if they are off.
};

}  // namespace rigcast::rpc
