#pragma once

#include "common/base/address.h"

namespace rigcast::client {

enum class PortState {
  kListening,
  kRefused,      // The host is there, and no program listens on the port.
  kUnreachable,  // The name is unknown, or the host does not answer.
};

// Tries a plain TCP connection, for at most a second at each of the host's addresses. gRPC gives
// every failure to connect the same code, so this is how a client learns which kind it was.
PortState probe_port(const Address& address);

}  // namespace rigcast::client
