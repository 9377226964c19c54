#pragma once

#include <memory>

#include "server/api/sessions/session.h"

namespace rigcast::cluster {

// The owner's side of PeerService.RelayStates.
std::unique_ptr<api::Session> open_relay_session(api::SessionContext context);

}  // namespace rigcast::cluster
