// The journal: records, snapshots and request ids.

#include <algorithm>
#include <limits>

#include "common/base/error.h"
#include "server/store/sqlite/schema.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

constexpr std::int64_t kLastRevision = std::numeric_limits<std::int64_t>::max();

// SQLite's integers are signed, and callers say "no bound" with the largest unsigned one.
std::int64_t saturated(std::uint64_t value) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(value, kLastRevision));
}

// Moves the name on by one revision, and returns its row's id.
std::int64_t advance(Connection& db, std::string_view rig, journal::Revision expected, bool live) {
  const journal::Revision current = db.integer("SELECT revision FROM rigs WHERE name = ?", rig);
  if (current != expected) {
    fail(ErrorCode::kAborted, "rig '{}' is at revision {}, not {}", rig, current, expected);
  }
  db.run(
      "INSERT INTO rigs (name, revision, live) VALUES (?1, 1, ?2) "
      "ON CONFLICT (name) DO UPDATE SET revision = revision + 1, live = ?2",
      rig, live ? 1 : 0);
  return db.integer("SELECT id FROM rigs WHERE name = ?", rig);
}

void insert_entry(Connection& db, std::int64_t rig, std::int64_t kind, std::int64_t revision,
                  const journal::Payload& payload) {
  for (const std::string& hash : payload.assets) {
    const std::int64_t asset = db.integer("SELECT id FROM assets WHERE hash = ?", hash);
    if (asset == 0) {
      fail(ErrorCode::kNotFound, "no asset '{}' is stored; upload it again", hash);
    }
    db.run("INSERT OR IGNORE INTO uses VALUES (?, ?, ?)", rig, revision, asset);
  }
  db.run("INSERT INTO entries VALUES (?, ?, ?, ?)", rig, kind, revision, payload.bytes);
}

void drop_before(Connection& db, std::int64_t rig, std::int64_t revision) {
  for (const std::int64_t kind : {kRecordKind, kSnapshotKind}) {
    db.run("DELETE FROM entries WHERE rig = ? AND kind = ? AND revision < ?", rig, kind, revision);
  }
  db.run("DELETE FROM uses WHERE rig = ? AND revision < ?", rig, revision);
}

void extend(Connection& db, std::int64_t rig, std::int64_t revision,
            const journal::Change& change) {
  insert_entry(db, rig, kRecordKind, revision, change.record);
  if (change.snapshot) {
    insert_entry(db, rig, kSnapshotKind, revision, *change.snapshot);
  }
  if (change.keep_from > 0) {
    drop_before(db, rig,
                db.integer("SELECT max(revision) FROM entries "
                           "WHERE rig = ? AND kind = ? AND revision <= ?",
                           rig, kSnapshotKind, saturated(change.keep_from)));
  }
}

}  // namespace

journal::Revision SqliteStore::append(std::string_view rig, journal::Revision expected,
                                      const journal::Change& change) {
  database_.write([&](Connection& db) {
    const std::uint64_t bytes_before = used_bytes(db);
    const std::int64_t id = advance(db, rig, expected, !change.deletes);
    if (!change.request_id.empty()) {
      db.run("INSERT OR REPLACE INTO requests VALUES (?, ?, ?, ?)", id, change.request_id, now_s(),
             change.result);
    }
    if (change.deletes) {
      // Never refused for want of room, since it is how room is made.
      drop_before(db, id, kLastRevision);
      return;
    }
    extend(db, id, saturated(expected + 1), change);
    require_room(used_bytes(db), std::max(options_.max_bytes, bytes_before));
  });
  return expected + 1;
}

journal::Revision SqliteStore::revision(std::string_view rig) const {
  return database_.read(
      [&](Connection& db) { return db.integer("SELECT revision FROM rigs WHERE name = ?", rig); });
}

std::vector<std::string> SqliteStore::rigs() const {
  return database_.read([](Connection& db) {
    std::vector<std::string> names;
    for (Query rows = db.query("SELECT name FROM rigs WHERE live ORDER BY name"); rows.next();) {
      names.push_back(rows.bytes(0));
    }
    return names;
  });
}

std::vector<journal::Entry> SqliteStore::read(std::string_view rig, journal::Revision from,
                                              std::size_t limit) const {
  return database_.read([&](Connection& db) {
    Query rows = db.query(
        "SELECT revision, bytes FROM entries WHERE rig = (SELECT id FROM rigs WHERE name = ?) "
        "AND kind = ? AND revision >= ? ORDER BY revision LIMIT ?",
        rig, kRecordKind, saturated(from), saturated(limit));
    std::vector<journal::Entry> entries;
    while (rows.next()) {
      entries.push_back({static_cast<journal::Revision>(rows.integer(0)), rows.bytes(1)});
    }
    return entries;
  });
}

std::optional<journal::Entry> SqliteStore::snapshot(std::string_view rig,
                                                    journal::Revision at_most) const {
  return database_.read([&](Connection& db) -> std::optional<journal::Entry> {
    Query rows = db.query(
        "SELECT revision, bytes FROM entries WHERE rig = (SELECT id FROM rigs WHERE name = ?) "
        "AND kind = ? AND revision <= ? ORDER BY revision DESC LIMIT 1",
        rig, kSnapshotKind, saturated(at_most));
    if (!rows.next()) {
      return std::nullopt;
    }
    return journal::Entry{static_cast<journal::Revision>(rows.integer(0)), rows.bytes(1)};
  });
}

std::optional<std::string> SqliteStore::recall(std::string_view rig,
                                               std::string_view request_id) const {
  const std::int64_t oldest_s = now_s() - std::chrono::seconds(kRequestMemory).count();
  return database_.read([&](Connection& db) {
    Query rows = db.query(
        "SELECT result FROM requests WHERE rig = (SELECT id FROM rigs WHERE name = ?) "
        "AND id = ? AND made_at >= ?",
        rig, request_id, oldest_s);
    return rows.next() ? std::optional(rows.bytes(0)) : std::nullopt;
  });
}

}  // namespace rigcast::store
