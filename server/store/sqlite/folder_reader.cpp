#include "server/store/sqlite/folder_reader.h"

#include "common/base/error.h"
#include "server/store/sqlite/asset_tables.h"
#include "server/store/sqlite/catalog.h"
#include "server/store/sqlite/schema.h"
#include "server/store/sqlite/store.h"

namespace rigcast::store {
namespace {

// A Folder would create what is missing.
std::filesystem::path existing_folder(const std::filesystem::path& folder) {
  std::error_code unreadable;
  if (!std::filesystem::exists(folder / kDatabaseFile, unreadable)) {
    fail(ErrorCode::kNotFound, "it has no {}", kDatabaseFile);
  }
  return folder;
}

}  // namespace

FolderReader::FolderReader(const std::filesystem::path& folder) : folder_(existing_folder(folder)) {
  std::filesystem::path source = folder_.path();
  db_.emplace(source / kDatabaseFile, Connection::Mode::kRead);
  if (read_format_version(*db_) < kFormatVersion) {
    source = migrated_.emplace().path();
    db_->copy_to(source / kDatabaseFile);
    prepare_schema(db_.emplace(source / kDatabaseFile, Connection::Mode::kWrite));
  }
  verdict_ = verify_folder(source);
  if (!verdict_.damage.empty()) {
    fail(ErrorCode::kDataLoss, "{}; 'rigcast-server verify' lists all that must be mended first",
         describe(verdict_.damage.front()));
  }
}

std::vector<RigRow> FolderReader::rigs() { return Catalog(*db_).rows(); }

void FolderReader::each_entry(const RigRow& rig,
                              const std::function<void(const EntryRow&)>& visit) {
  Query rows =
      db_->query("SELECT kind, revision, cost, bytes FROM entries WHERE rig = ? AND revision >= ?",
                 rig.id, rig.first_kept);
  while (rows.next()) visit({{rows.integer(0), rows.integer(1)}, rows.integer(2), rows.bytes(3)});
}

void FolderReader::each_request(const RigRow& rig,
                                const std::function<void(const RequestRow&)>& visit) {
  Query rows =
      db_->query("SELECT id, made_at, result FROM requests WHERE rig = ? ORDER BY rowid", rig.id);
  while (rows.next()) visit({rows.bytes(0), rows.integer(1), rows.bytes(2)});
}

std::vector<UseRow> FolderReader::uses(const RigRow& rig) {
  std::vector<UseRow> uses;
  Query rows = db_->query(
      "SELECT until, hash FROM uses JOIN assets ON id = asset WHERE rig = ? AND until >= ?", rig.id,
      rig.oldest);
  while (rows.next()) uses.push_back({rows.integer(0), rows.bytes(1)});
  return uses;
}

AssetReader FolderReader::assets() {
  return AssetReader(asset_tables([this](const auto& work) { work(*db_); }));
}

}  // namespace rigcast::store
