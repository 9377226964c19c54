#pragma once

#include <vector>

#include "server/api/method.h"

namespace rigcast::cluster {

// The methods of PeerService.
std::vector<api::Method> peer_methods();

}  // namespace rigcast::cluster
