#pragma once

#include "access/gate.h"
#include "state/registry.h"

namespace rigcast::rpc {

// What handlers work on. It outlives the server.
struct Backend {
  state::Registry& registry;
  access::Gate& gate;
};

}  // namespace rigcast::rpc
