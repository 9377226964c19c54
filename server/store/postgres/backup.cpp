// Verifying and copying the whole database as of one moment. A backup is gathered in a file and
// sent from there, so that a slow client holds no transaction open.

#include "server/store/common/backup.h"

#include <fstream>

#include "server/store/common/scratch_folder.h"
#include "server/store/postgres/postgres_store.h"
#include "server/store/sqlite/folder_writer.h"
#include "server/store/sqlite/store.h"

namespace rigcast::store::postgres {
namespace {

// The transaction only reads, so it locks no row.
Reader read_one_moment(Session& session, const std::function<void()>& check) {
  session.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  return [&](const char* sql, Values values) {
    check();
    return session.run(sql, values);
  };
}

void back_up_assets(const Reader& read, FolderWriter& copy) {
  for (std::int64_t after = 0;;) {
    const Rows assets = read(
        "SELECT hash, size, stored_size, base, patch_hash, generation, "
        "checksum = rigcast.checksum(a), put_at, blob FROM rigcast.assets a "
        "WHERE blob > $1 ORDER BY blob LIMIT 256",
        {after});
    if (assets.empty()) return;
    for (const Row& asset : assets) {
      copy.add_asset(asset_row_of(asset), asset.integer(7), asset.flag(6));
      after = asset.integer(8);
      for (std::int64_t start = 0; start < asset.integer(2); start += kChunkBytes) {
        const Rows chunk =
            read("SELECT bytes FROM rigcast.chunks WHERE blob = $1 AND start = $2", {after, start});
        if (chunk.empty()) break;
        copy.add_chunk(start, chunk.front().view(0));
      }
    }
  }
}

// Here and for requests, a page ends after 256 rows or with the row that passes 4 MiB.
void back_up_entries(const Reader& read, const RigRow& rig, std::int64_t kind, FolderWriter& copy) {
  for (std::int64_t from = rig.first_kept;;) {
    const Rows rows = read(
        "SELECT revision, cost, bytes, checksum = rigcast.checksum(rig, kind, revision, bytes) "
        "FROM (SELECT *, sum(length(bytes)) OVER (ORDER BY revision) - length(bytes) AS before "
        "FROM rigcast.entries WHERE rig = $1 AND kind = $2 AND revision >= $3 "
        "ORDER BY revision LIMIT 256) AS page WHERE before < 4 << 20 ORDER BY revision",
        {rig.name, kind, from});
    if (rows.empty()) return;
    for (const Row& row : rows) {
      copy.add_entry({{kind, row.integer(0)}, row.integer(1), row.bytes(2)}, row.flag(3));
      from = row.integer(0) + 1;
    }
  }
}

void back_up_requests(const Reader& read, const RigRow& rig, FolderWriter& copy) {
  for (std::int64_t after = 0;;) {
    const Rows rows = read(
        "SELECT id, made_at, result, "
        "checksum = rigcast.checksum(rig || id, length(id), made_at, result), event "
        "FROM (SELECT *, sum(length(result)) OVER (ORDER BY event) - length(result) AS before "
        "FROM rigcast.requests WHERE rig = $1 AND event > $2 "
        "ORDER BY event LIMIT 256) AS page WHERE before < 4 << 20 ORDER BY event",
        {rig.name, after});
    if (rows.empty()) return;
    for (const Row& row : rows) {
      copy.add_request({row.bytes(0), row.integer(1), row.bytes(2)}, row.flag(3));
      after = row.integer(4);
    }
  }
}

// The file has no name by the time this returns, so it goes when the stream does.
std::ifstream gather_backup(const Reader& read) {
  const ScratchFolder scratch;
  const std::uint64_t needed =
      read("SELECT rigcast.used_bytes()", {}).front().count(0) + kBackupHeadroomBytes;
  std::error_code unknown;
  if (std::filesystem::space(scratch.path(), unknown).available < needed) {
    fail(ErrorCode::kResourceExhausted,
         "a backup needs {} free bytes in the server's TMPDIR; free some space, or use pg_dump",
         needed);
  }
  FolderWriter copy(scratch.path() / kDatabaseFile);
  back_up_assets(read, copy);
  for (const RigRow& rig : read_rig_rows(read)) {
    copy.add_rig(rig);
    for (const std::int64_t kind : {kRecordKind, kSnapshotKind}) {
      back_up_entries(read, rig, kind, copy);
    }
    back_up_requests(read, rig, copy);
    for (const Row& use :
         read("SELECT until, hash FROM rigcast.uses WHERE rig = $1 AND until >= $2",
              {rig.name, rig.oldest})) {
      copy.add_use({use.integer(0), use.bytes(1)});
    }
  }
  copy.finish();
  return std::ifstream(scratch.path() / kDatabaseFile, std::ios::binary | std::ios::ate);
}

}  // namespace

void PostgresStore::note_damage(const journal::Verdict& verdict) const {
  for (const journal::Damage& damage : verdict.damage) {
    meter_.note({ErrorCode::kDataLoss, describe(damage)});
    suspect(damage.rig);
  }
}

void PostgresStore::backup(const BackupSink& sink, const std::function<void()>& check) {
  const std::unique_lock lock = sole_backup(backup_mutex_);
  journal::Verdict verdict;
  std::ifstream copy = meter_.watched([&] {
    const std::unique_ptr<Session> session = connect();
    const Reader read = read_one_moment(*session, check);
    verdict = verify_all(read);
    return gather_backup(read);
  });
  note_damage(verdict);
  send_backup(copy, verdict.damage, sink);
}

journal::Verdict PostgresStore::verify(const std::function<void()>& check) {
  const std::unique_lock lock = sole_verification(verifying_);
  journal::Verdict verdict =
      meter_.watched([&] { return verify_all(read_one_moment(*connect(), check)); });
  note_damage(verdict);
  return verdict;
}

}  // namespace rigcast::store::postgres
