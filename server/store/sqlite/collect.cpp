// Frees what nothing needs, in transactions short enough for appends to pass between them.

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "common/base/error.h"
#include "server/store/sqlite/schema.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

// One step ends at whichever of these it reaches first.
constexpr std::int64_t kRowsPerStep = 256;
constexpr std::int64_t kBytesPerStep = kChunkBytes;

// Runs `remove` on rows that `rows` gives as a rowid and a size. Returns whether there may be more.
bool remove_some(Connection& db, Query rows, const char* remove) {
  std::vector<std::int64_t> ids;
  std::int64_t bytes = 0;
  {
    Query open = std::move(rows);
    while (std::ssize(ids) < kRowsPerStep && bytes < kBytesPerStep && open.next()) {
      ids.push_back(open.integer(0));
      bytes += open.integer(1);
    }
  }
  std::int64_t removed = 0;
  for (const std::int64_t id : ids) {
    db.run(remove, id);
    removed += db.changes();
  }
  return removed > 0 && (std::ssize(ids) == kRowsPerStep || bytes >= kBytesPerStep);
}

bool drop_old_history(Connection& db, const RigRow& rig) {
  if (remove_some(db,
                  db.query("SELECT rowid, length(bytes) FROM entries WHERE rig = ? AND kind IN (?, "
                           "?) AND revision < ?",
                           rig.id, kRecordKind, kSnapshotKind, rig.first_kept),
                  "DELETE FROM entries WHERE rowid = ?")) {
    return true;
  }
  db.run(
      "DELETE FROM uses WHERE rig = ?1 AND (until, asset) IN "
      "(SELECT until, asset FROM uses WHERE rig = ?1 AND until < ?2 LIMIT ?3)",
      rig.id, rig.oldest, kRowsPerStep);
  return db.changes() == kRowsPerStep;
}

bool forget_requests(Connection& db, std::int64_t before_s) {
  return remove_some(
      db, db.query("SELECT rowid, length(result) FROM requests WHERE made_at < ?", before_s),
      "DELETE FROM requests WHERE rowid = ?");
}

// What the tables themselves say is needed. Dropping an asset cannot be undone, so it does not rest
// on an index alone. They are read once a collection, and only if there is something to drop.
class SecondOpinion {
 public:
  explicit SecondOpinion(const std::filesystem::path& file) {
    Connection db(file, Connection::Mode::kRead);
    for (Query rows = db.query("SELECT asset FROM uses ORDER BY rig, until, asset"); rows.next();) {
      used_.insert(rows.integer(0));
    }
    for (Query rows = db.query("SELECT base FROM assets NOT INDEXED WHERE base IS NOT NULL");
         rows.next();) {
      ++patches_[rows.bytes(0)];
    }
  }

  bool agrees_to_drop(std::int64_t id, const std::string& hash, const std::string& base) {
    if (used_.contains(id) || patches_[hash] > 0) return false;
    --patches_[base];
    return true;
  }

 private:
  std::set<std::int64_t> used_;
  std::map<std::string, int> patches_;  // By their base.
};

// One pass over the assets, from the highest id down, which meets each patch before its base.
struct AssetSweep {
  std::int64_t put_before_s = 0;
  bool short_of_room = false;
  std::int64_t end = std::numeric_limits<std::int64_t>::max();
  std::optional<SecondOpinion> opinion{};
  bool wants_opinion = false;

  // Without its hash an asset is gone at once, however long its chunks take to drop.
  bool unname_some(Connection& db) {
    std::vector<std::int64_t> ids;
    for (Query rows = db.query("SELECT id FROM assets WHERE id < ? ORDER BY id DESC LIMIT ?", end,
                               kRowsPerStep);
         rows.next();) {
      ids.push_back(rows.integer(0));
    }
    for (const std::int64_t id : ids) {
      {
        Query unused = db.query(
            "SELECT hash, base FROM assets WHERE id = ?1 AND hash IS NOT NULL "
            "AND (put_at < ?2 OR (?3 AND id NOT IN awaited)) "
            "AND NOT EXISTS (SELECT 1 FROM uses INDEXED BY uses_by_asset WHERE asset = ?1) "
            "AND NOT EXISTS (SELECT 1 FROM assets AS later WHERE later.base = assets.hash)",
            id, put_before_s, short_of_room ? 1 : 0);
        if (!unused.next()) continue;
        wants_opinion = !opinion;
        if (wants_opinion) return false;
        if (!opinion->agrees_to_drop(id, unused.bytes(0), unused.bytes(1))) continue;
      }
      db.run("UPDATE assets SET hash = NULL, base = NULL WHERE id = ?", id);
    }
    return std::ssize(ids) == kRowsPerStep && std::exchange(end, ids.back()) > ids.back();
  }
};

// All but the last, which is that of the deletion.
bool forget_requests_of(Connection& db, const RigRow& deleted) {
  return remove_some(db,
                     db.query("SELECT rowid, length(result) FROM requests WHERE rig = ?1 AND rowid "
                              "< (SELECT max(rowid) FROM requests WHERE rig = ?1)",
                              deleted.id),
                     "DELETE FROM requests WHERE rowid = ?");
}

// A megabyte of free pages is left, which the next appends would only have to take back.
bool shrink_file(Connection& db) {
  const std::int64_t free_pages = db.integer("PRAGMA freelist_count");
  if (free_pages <= 256) return false;
  db.run("PRAGMA incremental_vacuum(256)");
  return db.integer("PRAGMA freelist_count") < free_pages;
}

}  // namespace

bool SqliteStore::drop_chunks(Connection& db) {
  std::vector<std::int64_t> ids;
  for (Query rows = db.query("SELECT id FROM assets WHERE hash IS NULL");
       std::ssize(ids) < kRowsPerStep && rows.next();) {
    const std::scoped_lock lock(uploads_mutex_);
    if (!uploads_.contains(rows.integer(0))) ids.push_back(rows.integer(0));
  }
  std::int64_t bytes = 0;
  std::int64_t dropped = 0;
  for (const std::int64_t id : ids) {
    bytes += db.integer("SELECT length(bytes) FROM chunks WHERE asset = ?", id);
    if (remove_some(db, db.query("SELECT rowid, length(bytes) FROM chunks WHERE asset = ?", id),
                    "DELETE FROM chunks WHERE rowid = ?")) {
      return true;
    }
    db.run("DELETE FROM awaited WHERE asset = ?", id);
    db.run("DELETE FROM assets WHERE id = ?", id);
    dropped += db.changes();
    if (bytes >= kBytesPerStep) break;
  }
  return dropped > 0;
}

void SqliteStore::collect_until(const std::stop_token& stop, Urgency urgency) {
  const std::scoped_lock lock(collecting_);
  // Damage in one table must not keep the others from being collected.
  const auto repeat = [&](const std::function<bool(Connection&)>& step) {
    try {
      for (bool more = true; more && !stop.stop_requested();) {
        database_.watched([&] { database_.write([&](Connection& db) { more = step(db); }); });
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kDataLoss) throw;
    }
  };
  for (const RigRow& rig : catalog_.rows()) {
    if (!rig.live && urgency == Urgency::kShortOfRoom) {
      repeat([&](Connection& db) {
        return !catalog_.row(rig.name).live && forget_requests_of(db, rig);
      });
    }
    if (rig.oldest == 1 || swept_[rig.id] == rig.oldest) continue;
    repeat([&](Connection& db) { return drop_old_history(db, rig); });
    swept_[rig.id] = rig.oldest;
  }
  const std::int64_t start_s = now_s();
  AssetSweep sweep{start_s - options_.asset_grace.count(), urgency == Urgency::kShortOfRoom};
  repeat([&](Connection& db) { return sweep.unname_some(db); });
  if (sweep.wants_opinion) {
    // Between transactions, since it may take a while.
    database_.watched([&] { sweep.opinion.emplace(folder_.path() / kDatabaseFile); });
    repeat([&](Connection& db) { return sweep.unname_some(db); });
  }
  repeat([&](Connection& db) { return drop_chunks(db); });
  repeat([&](Connection& db) {
    return forget_requests(db, start_s - std::chrono::seconds(kRequestMemory).count());
  });
  if (urgency == Urgency::kRoutine) repeat(shrink_file);
}

}  // namespace rigcast::store
