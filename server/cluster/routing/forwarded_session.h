#pragma once

#include <memory>

#include "server/api/method.h"
#include "server/cluster/peers/peers.h"

namespace rigcast::cluster {

// Passes a stream's messages to and from the session that it opens at the rig's owner.
std::unique_ptr<api::Session> forward_session(Peers& peers, const Peer& owner,
                                              const api::Method& method, const api::Call& call,
                                              api::Method::Wake wake);

}  // namespace rigcast::cluster
