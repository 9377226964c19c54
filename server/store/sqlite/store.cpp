#include "server/store/sqlite/store.h"

#include <utility>

#include "common/base/error.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {

SqliteStore::SqliteStore(const std::filesystem::path& folder, Options options)
    : options_(std::move(options)),
      folder_(folder),
      database_(folder_.path() / kDatabaseFile),
      catalog_(database_.read([](Connection& db) { return Catalog(db); })),
      asset_reader_(asset_tables([this](const auto& work) { database_.read(work); })) {
  folder_.begin_counting(catalog_.changes());
  database_.accept();
  if (catalog_.was_damaged()) {
    database_.note({ErrorCode::kDataLoss, "one list of the rigs is damaged; using the other"});
    try {
      database_.write([&](Connection& db) { catalog_.rewrite(db); });
    } catch (const Error& error) {
      database_.note(error);
    }
  }
  if (options_.max_history_bytes == 0) options_.max_history_bytes = options_.max_bytes / 16;
  std::error_code ignored;
  std::filesystem::remove(folder_.path() / kBackupScratchFile, ignored);
  collector_ = collect_regularly(
      options_, [this](const std::stop_token& stop) { collect_until(stop, Urgency::kRoutine); });
}

void SqliteStore::require_room(std::uint64_t bytes, std::uint64_t allowed) const {
  if (bytes > allowed) throw storage_limit_error(options_.max_bytes);
}

void SqliteStore::write_or_remedy(const std::function<void()>& write) {
  try {
    return database_.watched(write);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kResourceExhausted) {
      collect_until({}, Urgency::kShortOfRoom);
    } else if (error.code() != ErrorCode::kDataLoss || has_tried_rebuilding_.exchange(true) ||
               !rebuild_indexes()) {
      throw;
    }
  }
  database_.watched(write);
}

std::unique_ptr<Store> open(const std::filesystem::path& folder, Options options) {
  try {
    return std::make_unique<SqliteStore>(folder, std::move(options));
  } catch (const Error& error) {
    fail(error.code(), "data folder '{}': {}{}", folder.native(), error.what(),
         error.code() == ErrorCode::kDataLoss ? "; restore a backup" : "");
  }
}

}  // namespace rigcast::store
