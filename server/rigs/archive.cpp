#include "server/rigs/archive.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "server/rigs/delta.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

// Together these bound what has to be replayed after a checkpoint.
constexpr std::uint64_t kCheckpointEvery = 128;
constexpr std::size_t kCheckpointAfterBytes = std::size_t{256} << 10;

constexpr std::uint64_t kRecordsPerRead = 32;

template <class Message>
Message parse_stored(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) {
    fail(ErrorCode::kDataLoss, "a stored {} is damaged", Message::descriptor()->name());
  }
  return message;
}

void name_assets(const internal::Delta& delta, const Contents& result, journal::Payload& payload) {
  std::vector<std::string>& assets = payload.assets;
  if (!delta.structure_hash().empty()) {
    assets.insert(assets.end(), result.structure->assets.begin(), result.structure->assets.end());
  }
  for (const internal::Item& item : delta.items()) {
    assets.insert(assets.end(), item.assets().begin(), item.assets().end());
  }
  std::ranges::sort(assets);
  assets.erase(std::unique(assets.begin(), assets.end()), assets.end());
}

journal::Payload record_payload(const Version& before, const Version& after,
                                const v1::Change& change) {
  journal::Payload payload;
  internal::Record record;
  *record.mutable_change() = change;
  *record.mutable_forward() = difference(before.stored, after.stored);
  name_assets(record.forward(), after.stored, payload);
  if (before.exists()) {
    *record.mutable_backward() = difference(after.stored, before.stored);
    name_assets(record.backward(), before.stored, payload);
  }
  payload.bytes = record.SerializeAsString();
  return payload;
}

journal::Payload checkpoint_payload(const Version& version) {
  internal::Checkpoint checkpoint;
  checkpoint.set_rig_id(version.rig_id);
  checkpoint.set_first_revision(version.first_revision);
  checkpoint.set_loaded_hash(version.loaded_hash);
  *checkpoint.mutable_contents() = difference({}, version.stored);
  journal::Payload payload{checkpoint.SerializeAsString(), {}};
  name_assets(checkpoint.contents(), version.stored, payload);
  return payload;
}

// Two users who happen on the same id must not be given each other's answers. Names hold no '\n'.
std::string request_key(const Command& command) { return command.user + '\n' + command.request_id; }

}  // namespace

void Archive::append(const Version& before, const Version& after, const Command& command,
                     const Receipt& receipt) const {
  journal::Change change;
  if (!command.request_id.empty()) {
    change.request_id = request_key(command);
    change.result = receipt.SerializeAsString();
  }
  change.deletes = !after.exists();
  if (after.exists()) {
    change.record = record_payload(before, after, receipt.change());
    if (after.stored.structure != before.stored.structure ||
        after.loaded_hash != before.loaded_hash || after.revision % kCheckpointEvery == 0 ||
        change.record.bytes.size() > kCheckpointAfterBytes) {
      change.snapshot = checkpoint_payload(after);
      change.keep_from = oldest_revision(after);
    }
  }
  journal_.append(after.name, before.revision, change);
}

std::optional<Receipt> Archive::recall(const Command& command, v1::ChangeKind kind) const {
  if (command.request_id.empty()) return std::nullopt;
  if (command.request_id.size() > kMaxRequestIdBytes) {
    refuse("the request id has {} bytes; the limit is {}", command.request_id.size(),
           kMaxRequestIdBytes);
  }
  const std::optional<std::string> bytes = journal_.recall(command.rig, request_key(command));
  if (!bytes) return std::nullopt;
  auto receipt = parse_stored<Receipt>(*bytes);
  if (receipt.change().kind() != kind) {
    refuse("request id '{}' was used for another call ({}); give each request its own",
           command.request_id, receipt.change().summary());
  }
  return receipt;
}

Version Archive::read(const std::string& rig, std::uint64_t revision) const {
  const std::optional<journal::Entry> start = journal_.snapshot(rig, revision);
  if (!start) fail(ErrorCode::kNotFound, "revision {} is no longer kept", revision);
  const auto checkpoint = parse_stored<internal::Checkpoint>(start->bytes);
  Version version{rig,
                  checkpoint.rig_id(),
                  start->revision,
                  checkpoint.first_revision(),
                  checkpoint.loaded_hash(),
                  apply({}, checkpoint.contents(), structures_)};

  for (const journal::Entry& entry :
       journal_.read(rig, start->revision + 1, revision - start->revision)) {
    if (entry.revision != version.revision + 1) break;
    const auto record = parse_stored<internal::Record>(entry.bytes);
    version.stored = apply(std::move(version.stored), record.forward(), structures_);
    version.revision = entry.revision;
  }
  if (version.revision != revision) {
    fail(ErrorCode::kDataLoss, "the record of revision {} is missing", version.revision + 1);
  }
  return version;
}

void Archive::walk_back(const Version& version, std::uint64_t from, const Visit& visit) const {
  const std::uint64_t oldest = oldest_revision(version);
  for (std::uint64_t end = std::min(from, version.revision) + 1; end > oldest;) {
    const std::uint64_t begin = end - std::min(kRecordsPerRead, end - oldest);
    const std::vector<journal::Entry> entries = journal_.read(version.name, begin, end - begin);
    for (const journal::Entry& entry : std::views::reverse(entries)) {
      if (entry.revision < end && !visit(parse_stored<internal::Record>(entry.bytes))) return;
    }
    end = begin;
  }
}

std::uint64_t Archive::oldest_revision(const Version& version) const {
  const std::uint64_t kept = version.revision - version.first_revision + 1;
  return version.revision + 1 - std::min<std::uint64_t>(kept, max_history_);
}

}  // namespace rigcast::state
