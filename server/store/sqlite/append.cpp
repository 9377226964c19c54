// Storing a change, and bounding a rig's history.

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "server/store/sqlite/schema.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

void end_rig(Connection& db, RigRow& rig) {
  db.run("UPDATE OR REPLACE uses SET until = ? WHERE rig = ? AND until = ?", rig.revision, rig.id,
         kStillNeeded);
  // Whoever deletes a rig to make room expects that of its source files too.
  db.run("DELETE FROM awaited");
  rig.oldest = rig.first_kept = rig.revision + 1;
  rig.history_bytes = 0;
}

void trim_history(Connection& db, RigRow& rig, journal::Revision keep_from,
                  std::uint64_t max_bytes) {
  const std::int64_t was_oldest = rig.oldest;
  while (rig.oldest < rig.revision &&
         (std::cmp_less(rig.oldest, keep_from) || std::cmp_greater(rig.history_bytes, max_bytes))) {
    const std::int64_t cost =
        db.integer("SELECT cost FROM entries WHERE rig = ? AND kind = ? AND revision = ?", rig.id,
                   kRecordKind, rig.oldest++);
    // A cost has no checksum. One that is damaged only leaves more history.
    rig.history_bytes -= std::clamp<std::int64_t>(cost, 0, rig.history_bytes);
  }
  if (rig.oldest == was_oldest) return;
  // The records before a damaged snapshot are what stands in for it.
  const std::int64_t snapshot = find_snapshot(db, rig, rig.oldest);
  if (snapshot > rig.first_kept && read_entry(db, rig, {kSnapshotKind, snapshot})) {
    rig.first_kept = snapshot;
  }
}

}  // namespace

SqliteStore::Losses SqliteStore::find_losses(const RigRow& rig) const {
  Losses losses;
  for (std::int64_t revision = rig.first_kept; revision <= rig.revision; ++revision) {
    const auto damaged =
        database_.read([&](Connection& db) { return damaged_entries(db, rig, revision); });
    losses.entries.insert(losses.entries.end(), damaged.begin(), damaged.end());
  }
  std::set<std::string> sound;
  for (const AssetUse& use :
       database_.read([&](Connection& db) { return assets_used(db, rig, rig.oldest); })) {
    if (!asset_reader_.is_sound(use.hash, sound)) losses.assets.push_back(use.asset);
  }
  return losses;
}

void SqliteStore::extend(Connection& db, RigRow& rig, const journal::Change& change,
                         const Losses& losses) const {
  for (const EntryKey& lost : losses.entries) {
    db.run("DELETE FROM entries WHERE rig = ? AND kind = ? AND revision = ?", rig.id, lost.kind,
           lost.revision);
    if (lost.kind == kRecordKind) write_entry(db, rig, lost, "", 0);
  }
  for (const std::int64_t lost : losses.assets) {
    db.run("DELETE FROM uses WHERE asset = ? AND rig = ?", lost, rig.id);
  }
  std::int64_t cost = std::ssize(change.record);
  if (change.assets) cost += hold_assets(db, rig, *change.assets);
  if (change.snapshot) {
    cost += std::ssize(*change.snapshot);
    write_entry(db, rig, {kSnapshotKind, rig.revision}, *change.snapshot, 0);
  }
  write_entry(db, rig, {kRecordKind, rig.revision}, change.record, cost);
  rig.history_bytes += cost;
  trim_history(db, rig, change.keep_from, options_.max_history_bytes);
}

journal::Revision SqliteStore::append(std::string_view rig, journal::Revision expected,
                                      const journal::Change& change) {
  // Found beforehand, since reading a whole history would hold up the writes of other rigs.
  const Losses losses =
      change.mends ? database_.watched([&] { return find_losses(catalog_.row(rig)); }) : Losses();
  RigRow row;
  const auto store = [&](Connection& db) {
    row = catalog_.row(rig);
    if (std::cmp_not_equal(row.revision, expected)) {
      fail(ErrorCode::kAborted, "rig '{}' is at revision {}, not {}", rig, row.revision, expected);
    }
    const std::uint64_t bytes_before = used_bytes(db);
    ++row.revision;
    row.live = !change.deletes;
    row.summary = change.summary;
    if (!change.request_id.empty()) {
      db.run("INSERT OR REPLACE INTO requests VALUES (?1, ?2, ?3, checksum(?1, ?2, ?3, ?4), ?4)",
             row.id, change.request_id, now_s(), change.result);
    }
    change.deletes ? end_rig(db, row) : extend(db, row, change, losses);
    write_rig_row(db, row);
    // A deletion is never refused for want of room, since it is how room is made.
    if (!change.deletes) require_room(used_bytes(db), std::max(options_.max_bytes, bytes_before));
  };
  write_or_remedy([&] {
    database_.write(store, [&] {
      catalog_.put(std::move(row));
      if (change.snapshot || change.deletes) catalog_.set_suspect(rig, false);
      folder_.count(catalog_.changes());
    });
  });
  return expected + 1;
}

void SqliteStore::summarise(std::string_view rig, journal::Revision revision,
                            const std::string& summary) {
  RigRow row;
  const auto store = [&](Connection& db) {
    row = catalog_.row(rig);
    if (std::cmp_equal(row.revision, revision)) row.summary = summary;
    write_rig_row(db, row);
  };
  database_.watched([&] { database_.write(store, [&] { catalog_.put(std::move(row)); }); });
}

}  // namespace rigcast::store
