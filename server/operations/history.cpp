#include "server/operations/history.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/kinematics/pose.h"
#include "server/operations/named_poses.h"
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

// A named pose is clamped to the limits, and loses joints that are gone, whenever it is applied.
std::optional<std::string> harm_to_named_poses(Registry& registry, const Contents& now,
                                               const Contents& reverted, const v1::Change& change) {
  if (now.structure == reverted.structure) return std::nullopt;
  for (const internal::Item* item : items_of(*now.items, internal::Item::kNamedPose)) {
    const v1::NamedPoseInfo& info = item->named_pose();
    if (info.time() < change.time() ||
        !reverted.items->contains({internal::Item::kNamedPose, item->name()}))
      continue;
    const Pose saved = read_named_pose(registry.assets(), now, item->name());
    const Pose left = read_named_pose(registry.assets(), reverted, item->name());
    for (const SkeletonJoint& joint : now.skeleton().joints) {
      const SkeletonJoint* kept = joint_for(reverted.skeleton(), save_numbers(joint, saved));
      const auto after =
          kept != nullptr ? numbers_of(*kept, left) : numbers_of(joint, now.skeleton().rest_pose);
      if (!std::ranges::equal(numbers_of(joint, saved), after)) {
        return fmt::format("named pose '{}' would lose its value of joint '{}'", item->name(),
                           joint.name);
      }
    }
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
  if (const auto harm = harm_to_named_poses(registry, now.stored, contents, change))
    abort_for(*harm);
  return {std::move(contents), summary_of_reverting(change, verb), change.revision()};
}

Version read_revision(const Archive& archive, const Snapshot& now, std::uint64_t revision) {
  const std::uint64_t oldest = archive.oldest_revision(now);
  if (revision < oldest || revision > now.revision) {
    fail(ErrorCode::kNotFound, "no revision {}; the history runs from {} to {}", revision, oldest,
         now.revision);
  }
  return archive.read(now.name, revision);
}

Draft draft_return(const Version& then) {
  return {then.stored, fmt::format("return to revision {}", then.revision), then.revision};
}

// A damaged named pose or style is left out, as that costs less than all that was done since.
Draft draft_mend(const Archive& archive, Version then) {
  Draft draft = draft_return(then);
  Items items = *then.stored.items;
  std::vector<std::string> lost;
  std::erase_if(items, [&](const Items::value_type& entry) {
    const bool sound = std::ranges::all_of(entry.second.assets(), [&](const std::string& hash) {
      return archive.is_sound_asset(hash);
    });
    if (!sound) lost.push_back(fmt::format("{} {}", noun(entry.first.first), entry.first.second));
    return !sound;
  });
  if (!lost.empty()) draft.summary += ", without the damaged " + brief_list(lost);
  draft.contents = with_items(std::move(draft.contents), std::move(items));
  draft.loaded_hash = then.loaded_hash;
  draft.mends_from = std::move(then);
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
    Version then = read_revision(registry.archive(), now, revision);
    return now.unread ? draft_mend(registry.archive(), std::move(then)) : draft_return(then);
  });
}

Receipt restore_last_sound(Registry& registry, const Command& command) {
  return registry.change(command, v1::CHANGE_KIND_RESTORE, [&](const Snapshot& now) {
    const Archive& archive = registry.archive();
    if (now.unread)
      return draft_mend(archive, archive.read(now.name, archive.last_sound_revision(now)));
    // What is in memory is sound, whatever has become of it on disk.
    registry.structures().store_again(*now.stored.structure);
    return draft_mend(archive, now);
  });
}

}  // namespace rigcast::state
