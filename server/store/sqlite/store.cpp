#include "server/store/sqlite/store.h"

#include <utility>

#include "common/base/error.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {

SqliteStore::SqliteStore(const std::filesystem::path& folder, Options options)
    : options_(std::move(options)), folder_(folder), database_(folder_.path() / kDatabaseFile) {
  std::error_code ignored;
  std::filesystem::remove(folder_.path() / kBackupScratchFile, ignored);
  if (options_.collect_every.count() > 0) {
    collector_ = std::jthread([this](const std::stop_token& stop) { collect_regularly(stop); });
  }
}

std::int64_t SqliteStore::now_s() const {
  return std::chrono::floor<std::chrono::seconds>(options_.clock().time_since_epoch()).count();
}

void SqliteStore::require_room(std::uint64_t bytes, std::uint64_t allowed) const {
  if (bytes > allowed) {
    fail(ErrorCode::kResourceExhausted,
         "this would pass the server's storage limit of {} bytes; delete a rig, or raise "
         "--max-storage",
         options_.max_bytes);
  }
}

std::unique_ptr<Store> open(const std::filesystem::path& folder, Options options) {
  return in_context("data folder", folder.native(),
                    [&] { return std::make_unique<SqliteStore>(folder, std::move(options)); });
}

}  // namespace rigcast::store
