#include "server/operations/history.h"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "server/rigs/delta.h"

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

Draft revert(Registry& registry, const Snapshot& now, const std::optional<internal::Record>& record,
             std::string_view verb, const std::string& user) {
  if (!record) fail(ErrorCode::kFailedPrecondition, "{} has nothing to {}", user, verb);
  const v1::Change& change = record->change();
  if (const std::optional<std::string> thing = first_departure(now.stored, record->forward())) {
    fail(ErrorCode::kAborted,
         "cannot {} revision {} ({}): someone else has since changed {}; the history lists "
         "revisions to return to",
         verb, change.revision(), change.summary(), *thing);
  }
  Contents contents = apply(now.stored, record->backward(), registry.structures());
  // Someone may have narrowed a limit since.
  Pose pose = *contents.pose;
  for (const internal::JointNumbers& numbers : record->backward().joints()) {
    clamp_to_limits(*joint_for(contents.skeleton(), numbers), pose);
  }
  return {with_pose(std::move(contents), std::move(pose)), summary_of_reverting(change, verb),
          change.revision()};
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
    const std::uint64_t oldest = registry.archive().oldest_revision(now);
    if (revision < oldest || revision > now.revision) {
      fail(ErrorCode::kNotFound, "no revision {}; the history runs from {} to {}", revision, oldest,
           now.revision);
    }
    return Draft{registry.archive().read(now.name, revision).stored,
                 fmt::format("return to revision {}", revision), revision};
  });
}

}  // namespace rigcast::state
