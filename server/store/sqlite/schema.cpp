#include "server/store/sqlite/schema.h"

#include "common/base/error.h"
#include "server/logs/logs.h"

namespace rigcast::store {
namespace {

constexpr std::int64_t kApplicationId = 0x52494743;  // "RIGC"

// Times are seconds since 1970. Checksums are by row and not by page, since a page holds rows of
// several rigs. Each covers its row's key, so an index that points to the wrong row is caught too.
constexpr const char* kRigColumns = R"((
  id INTEGER PRIMARY KEY, name BLOB NOT NULL, revision INTEGER NOT NULL, live INTEGER NOT NULL,
  oldest INTEGER NOT NULL, first_kept INTEGER NOT NULL, history_bytes INTEGER NOT NULL,
  summary BLOB NOT NULL, checksum INTEGER NOT NULL)
)";

constexpr const char* kTables = R"(
  -- No checksum can show that a row is missing, so the rigs are listed twice. See RigRow.
  CREATE TABLE rigs {0};
  CREATE TABLE rigs_copy {0};

  -- Records and snapshots. A record's `cost` is what dropping it from the history frees.
  CREATE TABLE entries (
    rig INTEGER NOT NULL, kind INTEGER NOT NULL, revision INTEGER NOT NULL, cost INTEGER NOT NULL,
    checksum INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (rig, kind, revision));

  -- A request that is not found would apply twice, so it is looked for in two indexes.
  CREATE TABLE requests (
    rig INTEGER NOT NULL, id BLOB NOT NULL, made_at INTEGER NOT NULL, checksum INTEGER NOT NULL,
    result BLOB NOT NULL);
  CREATE UNIQUE INDEX requests_by_rig ON requests (rig, id);
  CREATE INDEX requests_by_id ON requests (id, rig);
  CREATE INDEX requests_by_age ON requests (made_at);

  -- `hash` is null while the chunks are being written or dropped. See AssetRow.
  CREATE TABLE assets (
    id INTEGER PRIMARY KEY, hash BLOB UNIQUE, put_at INTEGER NOT NULL, size INTEGER,
    stored_size INTEGER, base BLOB, patch_hash BLOB, generation INTEGER, checksum INTEGER);
  CREATE INDEX assets_by_base ON assets (base) WHERE base IS NOT NULL;
  CREATE TABLE IF NOT EXISTS chunks (
    asset INTEGER NOT NULL, start INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (asset, start));

  -- The assets of each rig. `until` is the revision that ceased to need one, or kStillNeeded.
  CREATE TABLE uses (
    rig INTEGER NOT NULL, until INTEGER NOT NULL, asset INTEGER NOT NULL,
    PRIMARY KEY (rig, until, asset)) WITHOUT ROWID;
  CREATE INDEX uses_by_asset ON uses (asset);
)";

// Format 1 has no checksums, and `uses` lists the assets that each entry names. Its chunks, which
// are most of a folder, stay where they are. Its history is given no cost, so that none is dropped.
constexpr const char* kSetAsideFormat1 = R"(
  DROP INDEX requests_by_age;
  DROP INDEX uses_by_asset;
  ALTER TABLE rigs RENAME TO rigs_1;
  ALTER TABLE entries RENAME TO entries_1;
  ALTER TABLE requests RENAME TO requests_1;
  ALTER TABLE assets RENAME TO assets_1;
  ALTER TABLE uses RENAME TO uses_1;
)";

constexpr const char* kCopyFormat1 = R"(
  INSERT INTO rigs
    SELECT id, name, revision, live, first, first, 0, x'',
           checksum(id, name, revision, live, first, first, 0, x'')
    FROM (SELECT *, coalesce((SELECT min(revision) FROM entries_1 WHERE rig = id AND kind = 0),
                             revision + 1) AS first FROM rigs_1);
  INSERT INTO rigs_copy SELECT * FROM rigs;
  INSERT INTO entries
    SELECT rig, kind, revision, 0, checksum(rig, kind, revision, bytes), bytes FROM entries_1;
  INSERT INTO requests
    SELECT rig, id, made_at, checksum(rig, id, made_at, result), result FROM requests_1;
  INSERT INTO assets
    SELECT id, hash, put_at, size, size, NULL, NULL, 0, checksum(hash, size, size, NULL, NULL, 0)
    FROM assets_1;
  -- What the last snapshot or a later record names may be in use. The next change settles that.
  INSERT INTO uses
    SELECT rig, iif(last >= (SELECT max(revision) FROM entries_1 WHERE rig = named.rig AND kind = 1),
                    {0}, last), asset
    FROM (SELECT rig, asset, max(revision) AS last FROM uses_1 GROUP BY rig, asset) AS named;
  DROP TABLE rigs_1;
  DROP TABLE entries_1;
  DROP TABLE requests_1;
  DROP TABLE assets_1;
  DROP TABLE uses_1;
)";

// FULL syncs the write-ahead log at every commit. Some builds of SQLite default to overwriting
// whatever is deleted, which would double the cost of every asset.
constexpr const char* kSettings = R"(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 16777216;
  PRAGMA secure_delete = OFF;
  PRAGMA temp_store = MEMORY;
  PRAGMA cell_size_check = ON;
)";

// The assets put since a rig was last deleted that no rig has used: a load may be about to.
constexpr const char* kTemporaryTables = "CREATE TEMP TABLE awaited (asset INTEGER PRIMARY KEY)";

void make_tables(Connection& db, bool from_format_1) {
  db.script("BEGIN IMMEDIATE");
  if (from_format_1) db.script(kSetAsideFormat1);
  db.script(fmt::format(kTables, kRigColumns));
  if (from_format_1) db.script(fmt::format(kCopyFormat1, kStillNeeded));
  db.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                        kApplicationId, kFormatVersion));
}

}  // namespace

std::int64_t read_format_version(Connection& db) {
  const std::int64_t version = db.integer("PRAGMA user_version");
  if (version == 0 && db.integer("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (db.integer("PRAGMA application_id") != kApplicationId) {
    fail(ErrorCode::kFailedPrecondition, "its database was not made by rigcast");
  }
  if (version > kFormatVersion) {
    fail(ErrorCode::kFailedPrecondition,
         "a newer version of rigcast wrote it (format {}; this one reads up to {}); upgrade "
         "rigcast-server, or give another folder with --data",
         version, kFormatVersion);
  }
  if (version < 1) fail(ErrorCode::kDataLoss, "the database is damaged (it has no format)");
  return version;
}

void prepare_schema(Connection& db) {
  const std::int64_t version = read_format_version(db);
  if (db.read_only()) {
    fail(ErrorCode::kFailedPrecondition,
         "its database is read-only; let the server's user write to the folder and its files");
  }
  // This must come before anything is written, which choosing the journal mode does.
  if (version == 0) db.script("PRAGMA auto_vacuum = INCREMENTAL");
  db.script(kSettings);
  if (version == 1) logs::info("migrating the data folder", {{"from", 1}, {"to", kFormatVersion}});
  if (version < kFormatVersion) make_tables(db, version == 1);
  db.script(kTemporaryTables);
  // The files beside the database may be read-only even where it is not.
  db.script("BEGIN IMMEDIATE; ROLLBACK");
}

}  // namespace rigcast::store
