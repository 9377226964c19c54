#include "state/rigs.h"

#include <utility>
#include <variant>
#include <vector>

#include "kinematics/editing.h"
#include "model/error.h"
#include "model/validate.h"
#include "state/meshes.h"
#include "wire/start_pose.h"

namespace rigcast::state {
namespace {

constexpr std::string_view kNameIsTaken = "it already exists; replace it or choose another name";

struct EditSummary {
  std::string operator()(const AddNode& edit) const { return "add " + edit.node.name; }
  std::string operator()(const RemoveNode& edit) const { return "remove " + edit.name; }
  std::string operator()(const ReparentNode& edit) const { return "reparent " + edit.name; }
  std::string operator()(const ChangeNode& edit) const { return "change " + edit.name; }
  std::string operator()(const SetLimits& edit) const { return "set limits of " + edit.joint; }
  std::string operator()(const SetMaterial& edit) const {
    return "set material " + edit.material.name;
  }
  std::string operator()(const RemoveMaterial& edit) const {
    return "remove material " + edit.name;
  }
  std::string operator()(const SetPart& edit) const { return "set part " + edit.part.name; }
  std::string operator()(const RemovePart& edit) const { return "remove part " + edit.name; }
};

}  // namespace

std::optional<Receipt> check_load(const Registry& registry, const Command& command, bool replace) {
  require_name(command.rig, "rig");
  // In this order, a first try that lands between the two is still taken for what it is.
  const bool taken = registry.find(command.rig) != nullptr;
  std::optional<Receipt> earlier = registry.archive().recall(command, v1::CHANGE_KIND_LOAD);
  if (!earlier && taken && !replace) {
    fail(ErrorCode::kAlreadyExists, "rig '{}': {}", command.rig, kNameIsTaken);
  }
  return earlier;
}

Receipt load_rig(Registry& registry, const Command& command,
                 const std::shared_ptr<const Structure>& structure, bool replace,
                 const std::string& reply, const std::string& start_pose) {
  // Solved beforehand, for loads wait for each other.
  const Items deformations = in_context("rig", command.rig, [&] {
    return start_deformations(registry.solvers(), structure->skeleton, start_pose);
  });
  return registry.change(command, v1::CHANGE_KIND_LOAD, [&](const Snapshot& now) {
    if (now.exists() && !replace) fail(ErrorCode::kAlreadyExists, "{}", kNameIsTaken);
    Pose pose = wire::decode_start_pose(structure->skeleton, start_pose);
    Contents contents = with_structure(now.stored, structure);
    if (now.exists()) {
      return Draft{with_shapes_of_new_meshes(std::move(contents), now.skeleton(), deformations),
                   "replace the rig", 0, reply};
    }
    contents = with_items(std::move(contents), deformations);
    return Draft{with_pose(std::move(contents), std::move(pose)), "load", 0, reply};
  });
}

Receipt edit_rig(Registry& registry, const Command& command, std::span<const Edit> edits,
                 wire::Blobs blobs, const std::string& reply) {
  return registry.change(command, v1::CHANGE_KIND_EDIT, [&](const Snapshot& now) {
    if (edits.empty()) refuse("the list of edits is empty");
    const Skeleton edited = apply_edits(now.skeleton(), *now.stored.pose, edits);
    std::vector<std::string> steps;
    for (const Edit& edit : edits) steps.push_back(std::visit(EditSummary{}, edit.action));
    Draft draft = draft_structure(registry, now, *edited.rig, std::move(blobs), brief_list(steps));
    draft.reply = reply;
    return draft;
  });
}

Draft draft_structure(Registry& registry, const Snapshot& now, Rig rig, wire::Blobs blobs,
                      std::string summary) {
  return {with_structure(now.stored, registry.structures().add(std::move(rig), std::move(blobs))),
          std::move(summary)};
}

Receipt delete_rig(Registry& registry, const Command& command) {
  return registry.change(command, v1::CHANGE_KIND_DELETE, [](const Snapshot&) {
    return Draft{{}, "delete"};
  });
}

}  // namespace rigcast::state
