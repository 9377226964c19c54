#include "server/store/sqlite/entries.h"

#include <set>

#include "common/base/error.h"
#include "server/store/sqlite/schema.h"

namespace rigcast::store {

void write_entry(Connection& db, const RigRow& rig, EntryKey key, std::string_view bytes,
                 std::int64_t cost) {
  db.run("INSERT OR REPLACE INTO entries VALUES (?1, ?2, ?3, ?4, checksum(?1, ?2, ?3, ?5), ?5)",
         rig.id, key.kind, key.revision, cost, bytes);
}

std::optional<std::string> read_entry(Connection& db, const RigRow& rig, EntryKey key) {
  try {
    Query rows = db.query(
        "SELECT bytes FROM entries WHERE rig = ?1 AND kind = ?2 AND revision = ?3 "
        "AND checksum = checksum(?1, ?2, ?3, bytes)",
        rig.id, key.kind, key.revision);
    if (rows.next()) return rows.bytes(0);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) throw;
  }
  return std::nullopt;
}

std::int64_t find_snapshot(Connection& db, const RigRow& rig, std::int64_t at_most) {
  const std::int64_t found =
      db.integer("SELECT max(revision) FROM entries WHERE rig = ? AND kind = ? AND revision <= ?",
                 rig.id, kSnapshotKind, at_most);
  // An index that is out of order can give any row.
  return found >= rig.first_kept && found <= at_most ? found : 0;
}

std::vector<EntryKey> damaged_entries(Connection& db, const RigRow& rig, std::int64_t revision) {
  std::vector<EntryKey> damaged;
  if (!read_entry(db, rig, {kRecordKind, revision})) damaged.push_back({kRecordKind, revision});
  if (find_snapshot(db, rig, revision) == revision &&
      !read_entry(db, rig, {kSnapshotKind, revision})) {
    damaged.push_back({kSnapshotKind, revision});
  }
  return damaged;
}

std::int64_t hold_assets(Connection& db, const RigRow& rig,
                         const std::vector<std::string>& hashes) {
  std::set<std::string_view> wanted(hashes.begin(), hashes.end());
  std::int64_t released_bytes = 0;
  for (const AssetUse& use : assets_used(db, rig, kStillNeeded)) {
    if (wanted.erase(use.hash) > 0) continue;
    db.run("UPDATE OR REPLACE uses SET until = ? WHERE rig = ? AND until = ? AND asset = ?",
           rig.revision, rig.id, kStillNeeded, use.asset);
    released_bytes += db.integer(
        "SELECT stored_size FROM assets WHERE id = ? "
        "AND checksum = checksum(hash, size, stored_size, base, patch_hash, generation)",
        use.asset);
  }
  for (const std::string_view hash : wanted) {
    const std::int64_t asset = db.integer("SELECT id FROM assets WHERE hash = ?", hash);
    if (asset == 0) fail(ErrorCode::kNotFound, "no asset '{}' is stored; upload it again", hash);
    db.run("INSERT OR IGNORE INTO uses VALUES (?, ?, ?)", rig.id, kStillNeeded, asset);
    db.run("DELETE FROM awaited WHERE asset = ?", asset);
  }
  return released_bytes;
}

std::vector<AssetUse> assets_used(Connection& db, const RigRow& rig, std::int64_t from) {
  std::vector<AssetUse> uses;
  Query rows = db.query(
      "SELECT asset, hash FROM uses LEFT JOIN assets ON id = asset WHERE rig = ? AND until >= ?",
      rig.id, from);
  while (rows.next()) uses.push_back({rows.integer(0), rows.bytes(1)});
  return uses;
}

}  // namespace rigcast::store
