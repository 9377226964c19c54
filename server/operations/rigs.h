#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/model/edit.h"
#include "common/wire/start_pose.h"
#include "server/live/registry.h"

// Durable changes to what rigs there are, and to their structure.
namespace rigcast::state {

using NamedPoses = std::map<std::string, internal::PartialPose>;

// States of one name, as for two robots of a scene, make one pose. Each has a `name` and `joints`.
template <class NamedState>
void add_named_states(const std::vector<NamedState>& states, NamedPoses& poses) {
  for (const NamedState& state : states) {
    for (const auto& [joint, values] : state.joints) {
      internal::JointNumbers& numbers = *poses[state.name].add_joints();
      numbers.set_joint(joint);
      numbers.mutable_numbers()->Assign(values.begin(), values.end());
    }
  }
}

// What is worth knowing before files are sent and imported: the receipt, if this is a retry.
// Otherwise throws if the load is bound to fail for its name.
std::optional<Receipt> check_load(Registry& registry, const Command& command, bool replace);

// `reply` is kept in the receipt. A rig that replaces none begins in `start_pose`.
Receipt load_rig(Registry& registry, const Command& command,
                 const std::shared_ptr<const Structure>& structure, bool replace,
                 const std::string& reply = {}, const wire::StartPose& start_pose = {},
                 const NamedPoses& named_poses = {});

// `blobs` holds the assets that the edits name by hash, unless they are stored already.
Receipt edit_rig(Registry& registry, const Command& command, std::span<const Edit> given,
                 wire::Blobs blobs = {}, const std::string& reply = {});

// The draft of any change of structure, such as one to the clips. `rig` is the changed description.
Draft draft_structure(Registry& registry, const Snapshot& now, Rig rig, wire::Blobs blobs,
                      std::string summary);

Receipt delete_rig(Registry& registry, const Command& command);

}  // namespace rigcast::state
