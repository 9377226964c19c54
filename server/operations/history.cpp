#include "server/operations/history.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "server/rigs/history/delta.h"
#include "server/rigs/meshes.h"
#include "server/rigs/pins.h"

// No undo stack is kept. Each undo or redo names the change that it reverted, so a user's stack can
// be read off their records, and survives a restart with them.
namespace rigcast::state {
namespace {

// The user's newest change that is neither an undo nor undone. A redo counts as a change.
std::optional<internal::Record> next_to_undo(const Archive& archive, const Version& now,
                                             const std::string& user) {
  std::optional<internal::Record> found;
  std::set<std::uint64_t> undone;
  archive.walk_back(now, now.revision, [&](const internal::Record& record) {
    const v1::Change& change = record.change();
    if (change.user() != user || !record.has_backward()) return true;
    if (change.kind() == v1::CHANGE_KIND_UNDO) {
      undone.insert(change.target_revision());
    } else if (!undone.contains(change.revision())) {
      found = record;
    }
    return !found;
  });
  return found;
}

// The user's newest undo that is not redone, unless a fresh change of theirs came after it.
std::optional<internal::Record> next_to_redo(const Archive& archive, const Version& now,
                                             const std::string& user) {
  std::optional<internal::Record> found;
  std::set<std::uint64_t> redone;
  archive.walk_back(now, now.revision, [&](const internal::Record& record) {
    const v1::Change& change = record.change();
    if (change.user() != user) return true;
    if (change.kind() == v1::CHANGE_KIND_REDO) {
      redone.insert(change.target_revision());
      return true;
    }
    if (change.kind() != v1::CHANGE_KIND_UNDO) return false;
    if (!redone.contains(change.revision())) found = record;
    return !found;
  });
  return found;
}

// "undo: set elbow" and "redo: set elbow", however often it goes back and forth.
std::string summary_of_reverting(const v1::Change& change, std::string_view verb) {
  std::string_view summary = change.summary();
  if (change.kind() == v1::CHANGE_KIND_UNDO || change.kind() == v1::CHANGE_KIND_REDO) {
    summary.remove_prefix(summary.find(' ') + 1);
  }
  return fmt::format("{}: {}", verb, summary);
}

// What is wrong with the joints of `reverted`, if anything. The undo sets only those of `backward`.
std::optional<std::string> harm_to_joints(const Contents& now, const Contents& reverted,
                                          const internal::Delta& backward) {
  const Skeleton& skeleton = reverted.skeleton();
  std::set<std::string_view> set_back;
  for (const internal::JointNumbers& numbers : backward.joints()) {
    set_back.insert(numbers.joint());
    if (!within_limits(*joint_for(skeleton, numbers), *reverted.pose)) {
      return fmt::format("joint '{}' would pass a limit that has been set since", numbers.joint());
    }
  }
  if (now.structure == reverted.structure) return std::nullopt;
  for (const SkeletonJoint& joint : skeleton.joints) {
    const int index = now.skeleton().joint_index.find(joint.name);
    if (joint.width == 0 || index < 0 || set_back.contains(joint.name)) continue;
    if (!std::ranges::equal(numbers_of(joint, *reverted.pose),
                            numbers_of(now.skeleton().joints[index], *now.pose))) {
      return fmt::format("joint '{}' has since been moved past the limits that would return",
                         joint.name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> harm_to_items(const Contents& reverted) {
  const Contents kept = without_dangling_deformations(without_dangling_pins(reverted));
  for (const auto& [key, item] : *reverted.items) {
    if (!kept.items->contains(key)) {
      return fmt::format("{} '{}' would be lost with its node", noun(key.first), key.second);
    }
  }
  constexpr std::array<std::pair<ItemKind, std::size_t>, 4> kLimits{
      {{internal::Item::kPin, kMaxPins},
       {internal::Item::kNamedPose, kMaxNamedPoses},
       {internal::Item::kStyle, kMaxStoredStyles},
       {internal::Item::kDeformation, kMaxDeformedMeshes}}};
  for (const auto& [kind, limit] : kLimits) {
    if (items_of(*reverted.items, kind).size() > limit) {
      return fmt::format("it would bring back a {} past the limit of {}", noun(kind), limit);
    }
  }
  if (deformations_of(*reverted.items).ByteSizeLong() > kMaxDeformationBytes) {
    return "the handles of the rig's meshes would pass their limit";
  }
  return std::nullopt;
}

Draft revert(Registry& registry, const Snapshot& now, const std::optional<internal::Record>& record,
             std::string_view verb, const std::string& user) {
  if (!record) fail(ErrorCode::kFailedPrecondition, "{} has nothing to {}", user, verb);
  const v1::Change& change = record->change();
  const auto abort_for = [&](const std::string& reason) {
    fail(ErrorCode::kAborted,
         "cannot {} revision {} ({}): {}; the history lists revisions to return to", verb,
         change.revision(), change.summary(), reason);
  };
  if (const std::optional<std::string> thing = first_departure(now.stored, record->forward())) {
    abort_for("someone else has since changed " + *thing);
  }
  Contents contents = apply(now.stored, record->backward(), registry.structures());
  if (const auto harm = harm_to_joints(now.stored, contents, record->backward())) abort_for(*harm);
  if (const auto harm = harm_to_items(contents)) abort_for(*harm);
  return {std::move(contents), summary_of_reverting(change, verb), change.revision()};
}

Draft draft_return(const Archive& archive, const Snapshot& now, std::uint64_t revision,
                   bool mends) {
  const std::uint64_t oldest = archive.oldest_revision(now);
  if (revision < oldest || revision > now.revision) {
    fail(ErrorCode::kNotFound, "no revision {}; the history runs from {} to {}", revision, oldest,
         now.revision);
  }
  Version then = archive.read(now.name, revision);
  Draft draft{then.stored, fmt::format("return to revision {}", revision), revision};
  if (now.unread) draft.loaded_hash = then.loaded_hash;
  if (mends) draft.mends_from = std::move(then);
  return draft;
}

}  // namespace

Receipt undo(Registry& registry, const Command& command) {
  return registry.change(command, v1::CHANGE_KIND_UNDO, [&](const Snapshot& now) {
    return revert(registry, now, next_to_undo(registry.archive(), now, command.user), "undo",
                  command.user);
  });
}

Receipt redo(Registry& registry, const Command& command) {
  return registry.change(command, v1::CHANGE_KIND_REDO, [&](const Snapshot& now) {
    return revert(registry, now, next_to_redo(registry.archive(), now, command.user), "redo",
                  command.user);
  });
}

Receipt restore_revision(Registry& registry, const Command& command, std::uint64_t revision) {
  return registry.change(command, v1::CHANGE_KIND_RESTORE, [&](const Snapshot& now) {
    return draft_return(registry.archive(), now, revision, /*mends=*/now.unread);
  });
}

Receipt restore_last_sound(Registry& registry, const Command& command) {
  return registry.change(command, v1::CHANGE_KIND_RESTORE, [&](const Snapshot& now) {
    const Archive& archive = registry.archive();
    return draft_return(archive, now, archive.last_sound_revision(now), /*mends=*/true);
  });
}

}  // namespace rigcast::state
