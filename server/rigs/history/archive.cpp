#include "server/rigs/history/archive.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "server/rigs/history/delta.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

// A checkpoint is due after this many records or bytes, but never before the records are as large
// as the last one. So checkpoints at most double what changes cost, whatever else the rig holds.
bool checkpoint_is_due(const Backlog& backlog) {
  constexpr std::size_t kRecords = 128;
  constexpr std::size_t kBytes = std::size_t{256} << 10;
  return (backlog.records >= kRecords || backlog.record_bytes > kBytes) &&
         backlog.record_bytes >= backlog.checkpoint_bytes;
}

std::vector<std::string> with_assets_of(const Items& items, std::vector<std::string> hashes) {
  for (const auto& [key, item] : items) {
    hashes.insert(hashes.end(), item.assets().begin(), item.assets().end());
  }
  return hashes;
}

std::string record_bytes(const Version& before, const Version& after, const v1::Change& change) {
  internal::Record record;
  *record.mutable_change() = change;
  *record.mutable_forward() = difference(before.stored, after.stored);
  if (before.exists()) {
    *record.mutable_backward() = difference(after.stored, before.stored);
    record.set_replays_by_name(!record.forward().structure_hash().empty());
    if (after.loaded_hash != before.loaded_hash) record.set_loaded_hash(after.loaded_hash);
  }
  return record.SerializeAsString();
}

std::string checkpoint_bytes(const Version& version) {
  internal::Checkpoint checkpoint;
  checkpoint.set_rig_id(version.rig_id);
  checkpoint.set_first_revision(version.first_revision);
  checkpoint.set_loaded_hash(version.loaded_hash);
  *checkpoint.mutable_contents() = difference({}, version.stored);
  return checkpoint.SerializeAsString();
}

// Two users who happen on the same id must not be given each other's answers. Names hold no '\n'.
std::string request_key(const Command& command) { return command.user + '\n' + command.request_id; }

// Runs `work`, and returns whether it met no damage.
template <class Work>
bool passes_undamaged(Work work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss && error.code() != ErrorCode::kNotFound) throw;
    return false;
  }
}

}  // namespace

Backlog Archive::append(const Version& before, const Version& after, const Command& command,
                        const Receipt& receipt, bool mends) const {
  journal::Change change{.deletes = !after.exists(), .epoch = before.epoch};
  if (!command.request_id.empty()) {
    Receipt kept = receipt;
    *kept.mutable_fingerprint() = command.fingerprint;
    change.request_id = request_key(command);
    change.result = kept.SerializeAsString();
  }
  Backlog backlog = before.backlog;
  if (after.exists()) {
    change.record = record_bytes(before, after, receipt.change());
    change.summary = receipt.rig().SerializeAsString();
    change.keep_from = oldest_revision(after);
    change.mends = mends || before.unread;
    ++backlog.records;
    backlog.record_bytes += change.record.size();
    if (!before.exists() || mends || checkpoint_is_due(backlog) ||
        journal_.head(after.name).needs_snapshot) {
      change.snapshot = checkpoint_bytes(after);
      backlog = {.checkpoint_bytes = change.snapshot->size()};
    }
    if (after.stored.structure != before.stored.structure ||
        after.stored.items != before.stored.items) {
      change.assets = with_assets_of(*after.stored.items, after.stored.structure->assets);
    }
  }
  journal_.append(after.name, before.revision, change);
  return backlog;
}

std::optional<Receipt> Archive::recall(const Command& command, v1::ChangeKind kind) const {
  if (command.request_id.empty()) return std::nullopt;
  if (command.request_id.size() > kMaxRequestIdBytes) {
    refuse("the request id has {} bytes; the limit is {}", command.request_id.size(),
           kMaxRequestIdBytes);
  }
  const std::optional<std::string> bytes = journal_.recall(command.rig, request_key(command));
  if (!bytes) return std::nullopt;
  Receipt receipt;
  parse_stored(*bytes, receipt);
  if (receipt.change().kind() != kind ||
      (receipt.has_fingerprint() && !same_request(receipt.fingerprint(), command.fingerprint))) {
    refuse("request id '{}' was used for another call ({}); give each request its own",
           command.request_id, receipt.change().summary());
  }
  receipt.clear_fingerprint();
  return receipt;
}

Replay Archive::start_replay(const std::string& rig, std::uint64_t revision) const {
  if (const auto checkpoint = journal_.snapshot(rig, revision)) return {rig, *checkpoint};
  v1::RigInfo info;
  parse_stored(journal_.head(rig).summary, info);
  for (const journal::Entry& first : journal_.read(rig, 0, 1)) {
    std::optional<Replay> replay = Replay::from_creation(info, first);
    if (replay && first.revision <= revision) return *std::move(replay);
  }
  fail(ErrorCode::kDataLoss, "it has no sound checkpoint up to revision {}", revision);
}

void Archive::replay_to(const std::string& rig, std::uint64_t revision, Replay& replay) const {
  while (replay.revision() < revision) {
    const std::vector<journal::Entry> next = journal_.read(rig, replay.revision() + 1, 1);
    replay.advance(next.empty() ? journal::Entry() : next.front());
  }
}

Version Archive::read(const std::string& rig, std::uint64_t revision) const {
  Replay replay = start_replay(rig, revision);
  replay_to(rig, revision, replay);
  return std::move(replay).finish(structures_);
}

bool Archive::is_sound_asset(const std::string& hash) const {
  return passes_undamaged([&] { (void)assets_.asset(hash); });
}

bool Archive::looks_sound(const std::string& rig, std::size_t& budget_bytes) const {
  return passes_undamaged([&] {
    const std::uint64_t revision = journal_.revision(rig);
    Replay replay = start_replay(rig, revision);
    replay_to(rig, revision, replay);
    for (const std::string& hash : journal_.assets(rig)) {
      const std::size_t bytes = assets_.asset_size(hash).value_or(0);
      if (bytes > budget_bytes) continue;
      budget_bytes -= bytes;
      (void)assets_.asset(hash);
    }
  });
}

std::uint64_t Archive::last_sound_revision(const Version& version) const {
  std::map<std::string, bool> known;
  const auto is_sound = [&](const std::string& hash) {
    const auto [entry, fresh] = known.try_emplace(hash);
    if (fresh) entry->second = is_sound_asset(hash);
    return entry->second;
  };
  const auto has_sound_structure = [&](const std::string& hash) {
    return is_sound(hash) &&
           std::ranges::all_of(wire::asset_hashes(wire::decode_structure(assets_.asset(hash))),
                               is_sound);
  };
  const std::uint64_t oldest = oldest_revision(version);
  for (std::uint64_t revision = version.revision; revision >= oldest; --revision) {
    std::optional<Replay> replay;
    passes_undamaged([&] {
      replay_to(version.name, revision, replay.emplace(start_replay(version.name, revision)));
    });
    if (!replay) break;
    revision = replay->revision();
    if (revision >= oldest && has_sound_structure(replay->structure_hash())) return revision;
  }
  fail(ErrorCode::kDataLoss,
       "none of its revisions is sound; loading its file under another name mends what came from "
       "that; failing this, replace it or restore a backup");
}

void Archive::walk_back(const Version& version, std::uint64_t from, const Visit& visit) const {
  const std::uint64_t oldest = oldest_revision(version);
  for (std::uint64_t revision = std::min(from, version.revision); revision >= oldest; --revision) {
    const std::vector<journal::Entry> entries = journal_.read(version.name, revision, 1);
    // Later changes may have moved the history on.
    if (entries.empty() || entries.front().revision != revision) return;
    internal::Record record;
    parse_stored(entries.front().bytes, record);
    if (record.has_change() && !visit(record)) return;
  }
}

std::uint64_t Archive::oldest_revision(const Version& version) const {
  const std::uint64_t kept = version.revision - version.first_revision + 1;
  const std::uint64_t by_count = version.revision + 1 - std::min<std::uint64_t>(kept, max_history_);
  return std::max(by_count, journal_.head(version.name).oldest);
}

}  // namespace rigcast::state
