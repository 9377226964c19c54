// Frees what nothing needs, in transactions short enough for appends to pass between them.

#include <condition_variable>

#include "common/base/error.h"
#include "server/logs/logs.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

constexpr std::int64_t kRowsPerStep = 1000;

bool forget_requests(Connection& db, std::int64_t before_s) {
  db.run(
      "DELETE FROM requests WHERE rowid IN (SELECT rowid FROM requests WHERE made_at < ? LIMIT ?)",
      before_s, kRowsPerStep);
  return db.changes() == kRowsPerStep;
}

// Without its hash an asset is gone at once, however long its chunks take to drop.
bool unname_unused_assets(Connection& db, std::int64_t before_s) {
  db.run(
      "UPDATE assets SET hash = NULL WHERE id IN (SELECT id FROM assets WHERE hash IS NOT NULL "
      "AND put_at < ? AND NOT EXISTS (SELECT 1 FROM uses WHERE asset = assets.id) LIMIT ?)",
      before_s, kRowsPerStep);
  return db.changes() == kRowsPerStep;
}

// A megabyte of free pages is left, which the next appends would only have to take back.
bool shrink_file(Connection& db) {
  if (db.integer("PRAGMA freelist_count") <= 256) {
    return false;
  }
  db.run("PRAGMA incremental_vacuum(256)");
  return true;
}

}  // namespace

bool SqliteStore::drop_chunk(Connection& db) {
  std::int64_t asset = 0;
  for (Query rows = db.query("SELECT id FROM assets WHERE hash IS NULL");
       asset == 0 && rows.next();) {
    const std::scoped_lock lock(uploads_mutex_);
    asset = uploads_.contains(rows.integer(0)) ? 0 : rows.integer(0);
  }
  if (asset == 0) {
    return false;
  }
  db.run("DELETE FROM chunks WHERE rowid = (SELECT rowid FROM chunks WHERE asset = ?)", asset);
  db.run("DELETE FROM assets WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM chunks WHERE asset = ?1)",
         asset);
  return true;
}

void SqliteStore::collect_until(const std::stop_token& stop) {
  const auto repeat = [&](const std::function<bool(Connection&)>& step) {
    for (bool more = true; more && !stop.stop_requested();) {
      database_.write([&](Connection& db) { more = step(db); });
    }
  };
  const std::int64_t start_s = now_s();
  repeat([&](Connection& db) {
    return unname_unused_assets(db, start_s - options_.asset_grace.count());
  });
  repeat([&](Connection& db) { return drop_chunk(db); });
  repeat([&](Connection& db) {
    return forget_requests(db, start_s - std::chrono::seconds(kRequestMemory).count());
  });
  repeat(shrink_file);
}

void SqliteStore::collect_regularly(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  while (
      !never.wait_for(lock, stop, options_.collect_every, [&] { return stop.stop_requested(); })) {
    try {
      collect_until(stop);
    } catch (const Error& error) {
      logs::warning("collection failed", {{"error", error.what()}});
    }
  }
}

}  // namespace rigcast::store
