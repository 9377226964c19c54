#pragma once

#include <memory>

#include "rigcast/v1/rig_service.pb.h"
#include "server/live/registry.h"

namespace rigcast::state {

// Loads a model in place of a rig and keeps the work done on it; see LoadRigRequest.keep_work. The
// receipt's reply is `reply`, with any further warnings.
Receipt reopen_rig(Registry& registry, const Command& command,
                   const std::shared_ptr<const Structure>& loaded, v1::LoadRigResponse reply);

}  // namespace rigcast::state
