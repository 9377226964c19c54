#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/edit.h"
#include "state/registry.h"

// Durable changes to what rigs there are, and to their structure.
namespace rigcast::state {

// What is worth knowing before files are sent and imported: the receipt, if this is a retry.
// Otherwise throws if the load is bound to fail for its name.
std::optional<Receipt> check_load(const Registry& registry, const Command& command, bool replace);

// `reply` is kept in the receipt. A rig that replaces none begins in `start_pose`; see
// wire/start_pose.h.
Receipt load_rig(Registry& registry, const Command& command,
                 const std::shared_ptr<const Structure>& structure, bool replace,
                 const std::string& reply = {}, const std::string& start_pose = {});

// `blobs` holds the assets that the edits name by hash, unless they are stored already.
Receipt edit_rig(Registry& registry, const Command& command, std::span<const Edit> edits,
                 wire::Blobs blobs = {}, const std::string& reply = {});

// The draft of any change of structure, such as one to the clips. `rig` is the changed description.
Draft draft_structure(Registry& registry, const Snapshot& now, Rig rig, wire::Blobs blobs,
                      std::string summary);

Receipt delete_rig(Registry& registry, const Command& command);

}  // namespace rigcast::state
