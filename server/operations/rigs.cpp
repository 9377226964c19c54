#include "server/operations/rigs.h"

#include <array>
#include <utility>
#include <variant>
#include <vector>

#include <algorithm>
#include "common/base/error.h"
#include "common/kinematics/editing/editing.h"
#include "common/model/validate.h"
#include "common/wire/start_pose.h"
#include "server/operations/named_poses.h"
#include "server/operations/overlaps.h"
#include "server/rigs/limits.h"
#include "server/rigs/loops.h"
#include "server/rigs/meshes.h"

namespace rigcast::state {
namespace {

constexpr std::string_view kNameIsTaken = "it already exists; replace it or choose another name";

struct EditSummary {
  std::string operator()(const AddNode& edit) const { return "add " + edit.node.name; }
  std::string operator()(const RemoveNode& edit) const { return "remove " + edit.name; }
  std::string operator()(const ReparentNode& edit) const { return "reparent " + edit.name; }
  std::string operator()(const ChangeNode& edit) const { return "change " + edit.name; }
  std::string operator()(const SetLimits& edit) const { return "set limits of " + edit.joint; }
  std::string operator()(const ChangeJoint& edit) const { return "change joint " + edit.joint; }
  std::string operator()(const SetLoop& edit) const {
    return "set loop " + (edit.loop.name.empty() ? edit.loop.node : edit.loop.name);
  }
  std::string operator()(const RemoveLoop& edit) const { return "remove loop " + edit.name; }
  std::string operator()(const ExcludePair& edit) const {
    return fmt::format("exclude {} and {}", edit.pair.node, edit.pair.other_node);
  }
  std::string operator()(const IncludePair& edit) const {
    return fmt::format("include {} and {}", edit.pair.node, edit.pair.other_node);
  }
  std::string operator()(const ExcludeOverlapping& edit) const {
    return fmt::format("exclude {} overlapping pair{}", edit.pairs.size(),
                       edit.pairs.size() == 1 ? "" : "s");
  }
  std::string operator()(const SetBones& edit) const {
    return edit.bones.empty() ? "reset the bone map" : "correct the bone map";
  }
  std::string operator()(const SetMaterial& edit) const {
    return "set material " + edit.material.name;
  }
  std::string operator()(const RemoveMaterial& edit) const {
    return "remove material " + edit.name;
  }
  std::string operator()(const SetPart& edit) const { return "set part " + edit.part.name; }
  std::string operator()(const RemovePart& edit) const { return "remove part " + edit.name; }
};

Contents with_named_poses(Registry& registry, Contents contents, const NamedPoses& poses,
                          const std::string& user, v1::LoadRigResponse& reply) {
  if (poses.empty()) return contents;
  Items items = *contents.items;
  for (const auto& [name, saved] : poses) {
    require_name(name, "pose");
    if (items_of(items, internal::Item::kNamedPose).size() >= kMaxNamedPoses &&
        !items.contains({internal::Item::kNamedPose, name})) {
      fail(ErrorCode::kResourceExhausted, "a rig may have {} named poses", kMaxNamedPoses);
    }
    internal::Item item = store_named_pose(registry, name, saved, user);
    const auto earlier = items.find({internal::Item::kNamedPose, name});
    if (earlier != items.end() && earlier->second.assets(0) != item.assets(0)) {
      reply.add_warnings(fmt::format(
          "the file's pose '{}' replaces another of that name; undo brings that back", name));
    }
    put(items, std::move(item));
  }
  return with_items(std::move(contents), std::move(items));
}

std::vector<Edit> with_overlaps_found(const Contents& stored, std::span<const Edit> given) {
  std::vector<Edit> edits(given.begin(), given.end());
  std::array<bool, 2> is_found{};
  for (Edit& edit : edits) {
    auto* overlapping = std::get_if<ExcludeOverlapping>(&edit.action);
    if (overlapping == nullptr ||
        std::exchange(is_found.at(overlapping->in_current_pose ? 1 : 0), true))
      continue;
    overlapping->pairs = overlapping_pairs(
        stored.structure,
        overlapping->in_current_pose ? *stored.pose : closed_rest_pose(stored.skeleton()));
  }
  return edits;
}

}  // namespace

std::optional<Receipt> check_load(Registry& registry, const Command& command, bool replace) {
  require_name(command.rig, "rig");
  registry.own(command.rig);
  // In this order, a first try that lands between the two is still taken for what it is.
  const bool taken = registry.exists(command.rig);
  std::optional<Receipt> earlier = registry.archive().recall(command, v1::CHANGE_KIND_LOAD);
  if (!earlier && taken && !replace) {
    fail(ErrorCode::kAlreadyExists, "rig '{}': {}", command.rig, kNameIsTaken);
  }
  return earlier;
}

Receipt load_rig(Registry& registry, const Command& command,
                 const std::shared_ptr<const Structure>& structure, bool replace,
                 const std::string& reply, const wire::StartPose& start_pose,
                 const NamedPoses& named_poses) {
  // Solved beforehand, so that the rig stays free meanwhile.
  const Items deformations = in_context("rig", command.rig, [&] {
    require_sound_corrections(structure->skeleton);
    return start_deformations(registry.solvers(), structure->skeleton, start_pose.deformations);
  });
  return registry.change(command, v1::CHANGE_KIND_LOAD, [&](const Snapshot& now) {
    if ((now.exists() || now.unread) && !replace)
      fail(ErrorCode::kAlreadyExists, "{}", kNameIsTaken);
    Pose pose = wire::read_start_pose(structure->skeleton, start_pose);
    Contents contents = with_replaced_model(registry, now.stored, structure);
    if (now.exists()) {
      contents = with_shapes_of_new_meshes(std::move(contents), now.skeleton(), deformations);
    } else {
      contents = with_pose(with_items(std::move(contents), deformations), std::move(pose));
    }
    v1::LoadRigResponse more;
    contents = with_named_poses(registry, std::move(contents), named_poses, command.user, more);
    // Messages that are joined end to end read as one.
    return Draft{std::move(contents), now.exists() ? "replace the rig" : "load", 0,
                 reply + more.SerializeAsString()};
  });
}

Receipt edit_rig(Registry& registry, const Command& command, std::span<const Edit> given,
                 wire::Blobs blobs, const std::string& reply) {
  return registry.change(command, v1::CHANGE_KIND_EDIT, [&](const Snapshot& now) {
    if (given.empty()) refuse("the list of edits is empty");
    const std::vector<Edit> edits = with_overlaps_found(now.stored, given);
    const Skeleton edited = apply_edits(now.skeleton(), *now.stored.pose, edits);
    if (std::ranges::any_of(edits, [](const Edit& edit) {
          return std::holds_alternative<SetBones>(edit.action);
        })) {
      require_sound_corrections(edited);
    }
    std::vector<std::string> steps;
    steps.reserve(edits.size());
    for (const Edit& edit : edits) steps.push_back(std::visit(EditSummary{}, edit.action));
    Draft draft = draft_structure(registry, now, *edited.rig, std::move(blobs), brief_list(steps));
    if (std::ranges::any_of(
            edits, [](const Edit& edit) { return std::holds_alternative<SetPart>(edit.action); })) {
      draft.contents = with_replaced_model(registry, now.stored, draft.contents.structure);
    }
    draft.reply = reply;
    return draft;
  });
}

Draft draft_structure(Registry& registry, const Snapshot& now, Rig rig, wire::Blobs blobs,
                      std::string summary) {
  return {with_structure(now.stored, registry.structures().add(std::move(rig), std::move(blobs),
                                                               now.stored.structure.get())),
          std::move(summary)};
}

Receipt delete_rig(Registry& registry, const Command& command) {
  return registry.change(command, v1::CHANGE_KIND_DELETE, [](const Snapshot&) {
    return Draft{{}, "delete"};
  });
}

}  // namespace rigcast::state
