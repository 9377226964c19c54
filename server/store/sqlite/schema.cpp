#include "server/store/sqlite/schema.h"

#include "common/base/error.h"

namespace rigcast::store {
namespace {

constexpr std::int64_t kApplicationId = 0x52494743;  // "RIGC"

// Times are seconds since 1970.
constexpr const char* kTables = R"(
  -- A row outlives its rig, so that revisions never go back.
  CREATE TABLE rigs (
    id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE,
    revision INTEGER NOT NULL, live INTEGER NOT NULL);

  -- Records and snapshots.
  CREATE TABLE entries (
    rig INTEGER NOT NULL, kind INTEGER NOT NULL, revision INTEGER NOT NULL, bytes BLOB NOT NULL,
    UNIQUE (rig, kind, revision));

  CREATE TABLE requests (
    rig INTEGER NOT NULL, id BLOB NOT NULL, made_at INTEGER NOT NULL, result BLOB NOT NULL,
    UNIQUE (rig, id));
  CREATE INDEX requests_by_age ON requests (made_at);

  -- `hash` is null while the chunks are being written or dropped.
  CREATE TABLE assets (
    id INTEGER PRIMARY KEY, hash BLOB UNIQUE,
    size INTEGER NOT NULL, put_at INTEGER NOT NULL);
  CREATE TABLE chunks (
    asset INTEGER NOT NULL, start INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (asset, start));

  -- The assets that each entry names.
  CREATE TABLE uses (
    rig INTEGER NOT NULL, revision INTEGER NOT NULL, asset INTEGER NOT NULL,
    PRIMARY KEY (rig, revision, asset)) WITHOUT ROWID;
  CREATE INDEX uses_by_asset ON uses (asset);
)";

// FULL syncs the write-ahead log at every commit. Some builds of SQLite default to overwriting
// whatever is deleted, which would double the cost of every asset.
constexpr const char* kSettings = R"(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 16777216;
  PRAGMA secure_delete = OFF;
  PRAGMA temp_store = MEMORY;
)";

}  // namespace

void prepare_schema(Connection& db) {
  const std::int64_t version = db.integer("PRAGMA user_version");
  if (version == 0 && db.integer("SELECT count(*) FROM sqlite_schema") == 0) {
    // This must come before anything is written, which choosing the journal mode does.
    db.script("PRAGMA auto_vacuum = INCREMENTAL");
    db.script(kSettings);
    db.script(fmt::format("BEGIN; {} PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                          kTables, kApplicationId, kFormatVersion));
    return;
  }
  if (db.integer("PRAGMA application_id") != kApplicationId) {
    fail(ErrorCode::kFailedPrecondition, "its database was not made by rigcast");
  }
  if (version > kFormatVersion) {
    fail(ErrorCode::kFailedPrecondition,
         "a newer version of rigcast wrote it (format {}; this one reads up to {}); upgrade "
         "rigcast-server, or give another folder with --data",
         version, kFormatVersion);
  }
  db.script(kSettings);
}

}  // namespace rigcast::store
