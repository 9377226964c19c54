#include "server/store/sqlite/folder_writer.h"

#include "server/store/sqlite/catalog.h"
#include "server/store/sqlite/schema.h"

namespace rigcast::store {

FolderWriter::FolderWriter(const std::filesystem::path& file)
    : db_(file, Connection::Mode::kWrite) {
  prepare_schema(db_);
  // A file that is left unfinished is thrown away, so it needs no log.
  db_.script("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN");
}

void FolderWriter::add_asset(const AssetRow& row, std::int64_t put_at_s, bool sound) {
  db_.run(
      "INSERT INTO assets VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, x''), nullif(?7, x''), ?8, "
      "?9 * checksum(?2, ?4, ?5, nullif(?6, x''), nullif(?7, x''), ?8))",
      ++asset_, row.hash, put_at_s, row.size, row.stored_size, row.base, row.patch_hash,
      row.generation, sound ? 1 : 0);
}

void FolderWriter::add_chunk(std::int64_t start, std::string_view bytes) {
  db_.run("INSERT INTO chunks VALUES (?, ?, ?)", asset_, start, bytes);
}

void FolderWriter::add_rig(RigRow row) {
  row.id = ++rig_;
  write_rig_row(db_, row);
}

void FolderWriter::add_entry(const EntryRow& row, bool sound) {
  db_.run("INSERT INTO entries VALUES (?1, ?2, ?3, ?4, ?6 * checksum(?1, ?2, ?3, ?5), ?5)", rig_,
          row.key.kind, row.key.revision, row.cost, row.bytes, sound ? 1 : 0);
}

void FolderWriter::add_request(const RequestRow& row, bool sound) {
  db_.run("INSERT INTO requests VALUES (?1, ?2, ?3, ?5 * checksum(?1, ?2, ?3, ?4), ?4)", rig_,
          row.id, row.made_at_s, row.result, sound ? 1 : 0);
}

void FolderWriter::add_use(const UseRow& row) {
  // No asset has the id 0, so one that is lost stays lost.
  db_.run(
      "INSERT OR IGNORE INTO uses VALUES (?, ?, coalesce((SELECT id FROM assets WHERE hash = ?), "
      "0))",
      rig_, row.until, row.hash);
}

void FolderWriter::finish() { db_.script("COMMIT"); }

}  // namespace rigcast::store
