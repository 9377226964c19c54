// A backup is copied to a file and sent from there. Sent straight from the database, it would let
// a slow client hold a read transaction, and so make the write-ahead log grow without bound.

#include <fstream>

#include "common/base/error.h"
#include "server/store/common/backup.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

// The file has no name by the time this returns, so it goes when the stream does.
std::ifstream open_copy(const std::filesystem::path& folder, const std::function<void()>& check) {
  const std::filesystem::path scratch = folder / kBackupScratchFile;
  std::error_code ignored;
  try {
    Connection db(folder / kDatabaseFile, Connection::Mode::kRead);
    db.poll(check);
    db.copy_to(scratch);
  } catch (...) {
    std::filesystem::remove(scratch, ignored);
    throw;
  }
  std::ifstream copy(scratch, std::ios::binary | std::ios::ate);
  std::filesystem::remove(scratch, ignored);
  return copy;
}

}  // namespace

void SqliteStore::backup(const BackupSink& sink, const std::function<void()>& check) {
  const std::unique_lock lock = sole_backup(backup_mutex_);
  const std::uint64_t needed = usage().bytes + kBackupHeadroomBytes;
  std::error_code unknown;
  if (std::filesystem::space(folder_.path(), unknown).available < needed) {
    fail(ErrorCode::kResourceExhausted,
         "a backup needs {} free bytes on the server's disk; free some space, or stop the server "
         "and copy its data folder",
         needed);
  }
  const std::vector<journal::Damage> damage = verify(check).damage;
  std::ifstream copy = database_.watched([&] { return open_copy(folder_.path(), check); });
  send_backup(copy, damage, sink);
}

}  // namespace rigcast::store
