#pragma once

#include <cstdint>

#include "server/live/registry.h"

// Going back, as new changes. history_service.proto says what each of these does.
namespace rigcast::state {

Receipt undo(Registry& registry, const Command& command);
Receipt redo(Registry& registry, const Command& command);
Receipt restore_revision(Registry& registry, const Command& command, std::uint64_t revision);

// Returns to the newest revision that can be read whole, and gives up what is damaged.
Receipt restore_last_sound(Registry& registry, const Command& command);

}  // namespace rigcast::state
