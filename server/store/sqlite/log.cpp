// Reading the journal: records, snapshots and request ids.

#include <algorithm>

#include "common/base/error.h"
#include "server/store/sqlite/schema.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

// SQLite's integers are signed, and callers say "no bound" with the largest unsigned one.
std::int64_t no_more_than(std::int64_t bound, std::uint64_t value) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(value, bound));
}

}  // namespace

journal::Head SqliteStore::head(std::string_view rig) const {
  RigRow row = catalog_.row(rig);
  return {static_cast<journal::Revision>(row.revision), row.live,
          static_cast<journal::Revision>(row.oldest), std::move(row.summary),
          catalog_.is_suspect(rig)};
}

std::vector<journal::Entry> SqliteStore::read(std::string_view rig, journal::Revision from,
                                              std::size_t limit) const {
  return database_.watched([&] {
    const RigRow row = catalog_.row(rig);
    std::vector<journal::Entry> entries;
    for (std::int64_t revision = std::max(row.first_kept, no_more_than(row.revision + 1, from));
         revision <= row.revision && entries.size() < limit; ++revision) {
      const EntryKey key{kRecordKind, revision};
      if (auto bytes = database_.read([&](Connection& db) { return read_entry(db, row, key); })) {
        entries.push_back({static_cast<journal::Revision>(revision), *std::move(bytes)});
      } else if (revision >= catalog_.row(rig).first_kept) {  // Or it has just been collected.
        catalog_.set_suspect(rig, true);
        fail(ErrorCode::kDataLoss, "{}", describe_damage(key));
      }
    }
    return entries;
  });
}

std::optional<journal::Entry> SqliteStore::snapshot(std::string_view rig,
                                                    journal::Revision at_most) const {
  return database_.watched([&] {
    return database_.read([&](Connection& db) -> std::optional<journal::Entry> {
      const RigRow row = catalog_.row(rig);
      for (std::int64_t revision = find_snapshot(db, row, no_more_than(row.revision, at_most));
           revision != 0; revision = find_snapshot(db, row, revision - 1)) {
        const EntryKey key{kSnapshotKind, revision};
        if (auto bytes = read_entry(db, row, key)) {
          return journal::Entry{static_cast<journal::Revision>(revision), *std::move(bytes)};
        }
        if (revision < catalog_.row(rig).first_kept) break;
        database_.note(
            {ErrorCode::kDataLoss, fmt::format("rig '{}': {}", rig, describe_damage(key))});
      }
      return std::nullopt;
    });
  });
}

std::vector<std::string> SqliteStore::assets(std::string_view rig) const {
  std::vector<AssetUse> uses = database_.watched([&] {
    return database_.read(
        [&](Connection& db) { return assets_used(db, catalog_.row(rig), kStillNeeded); });
  });
  std::vector<std::string> hashes;
  hashes.reserve(uses.size());
  for (AssetUse& use : uses) hashes.push_back(std::move(use.hash));
  return hashes;
}

std::optional<std::string> SqliteStore::recall(std::string_view rig,
                                               std::string_view request_id) const {
  const RigRow row = catalog_.row(rig);
  if (row.revision == 0) return std::nullopt;
  const std::int64_t oldest_s = now_s() - std::chrono::seconds(kRequestMemory).count();
  const auto look_up = [&](Connection& db) -> std::optional<std::string> {
    Query rows = db.query(
        "SELECT checksum = checksum(?1, ?2, made_at, result), made_at, result FROM ("
        "SELECT * FROM requests INDEXED BY requests_by_rig WHERE rig = ?1 AND id = ?2 UNION ALL "
        "SELECT * FROM requests INDEXED BY requests_by_id WHERE rig = ?1 AND id = ?2)",
        row.id, request_id);
    if (!rows.next()) return std::nullopt;
    if (rows.integer(0) == 0) {
      fail(ErrorCode::kDataLoss, "{}", kDamagedAnswer);
    }
    return rows.integer(1) >= oldest_s ? std::optional(rows.bytes(2)) : std::nullopt;
  };
  return database_.watched([&] { return database_.read(look_up); });
}

}  // namespace rigcast::store
