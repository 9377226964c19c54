// Assets, written a chunk at a time.

#include <functional>

#include "common/base/error.h"
#include "server/store/common/asset_versions.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

std::int64_t asset_id(Connection& db, std::string_view hash) {
  return db.integer("SELECT id FROM assets WHERE hash = ?", hash);
}

bool renew_asset(Connection& db, std::string_view hash, std::int64_t now_s) {
  const std::int64_t id = asset_id(db, hash);
  if (id == 0) return false;
  db.run("UPDATE assets SET put_at = ? WHERE id = ?", now_s, id);
  db.run("INSERT OR IGNORE INTO awaited VALUES (?)", id);
  return true;
}

// Gives the chunks their hash, taking it and its users from any damaged copy.
void name_asset(Connection& db, std::int64_t id, const AssetRow& row) {
  if (const std::int64_t damaged = asset_id(db, row.hash); damaged != 0) {
    db.run("UPDATE assets SET hash = NULL, base = NULL WHERE id = ?", damaged);
    db.run("UPDATE uses SET asset = ? WHERE asset = ?", id, damaged);
  }
  db.run(
      "UPDATE assets SET hash = ?2, size = ?3, stored_size = ?4, base = nullif(?5, x''), "
      "patch_hash = nullif(?6, x''), generation = ?7, "
      "checksum = checksum(?2, ?3, ?4, nullif(?5, x''), nullif(?6, x''), ?7) WHERE id = ?1",
      id, row.hash, row.size, row.stored_size, row.base, row.patch_hash, row.generation);
}

}  // namespace

// Keeps the collector off an asset that has no hash yet. What a failure or a crash leaves of one
// is no longer so kept, and is collected.
class SqliteStore::Upload {
 public:
  explicit Upload(SqliteStore& store) : store_(store) {}
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  ~Upload() {
    if (id_ != 0) {
      const std::scoped_lock lock(store_.uploads_mutex_);
      store_.uploads_.erase(store_.uploads_.find(id_));
    }
  }

  void begin(Connection& db) {
    db.run("INSERT INTO assets (put_at) VALUES (?)", store_.now_s());
    const std::scoped_lock lock(store_.uploads_mutex_);
    id_ = *store_.uploads_.insert(db.inserted_id());
  }

  [[nodiscard]] std::int64_t id() const { return id_; }

 private:
  SqliteStore& store_;
  std::int64_t id_ = 0;
};

bool SqliteStore::store_asset(const AssetRow& row, std::string_view stored, bool replaces) {
  const std::uint64_t allowed = options_.max_bytes - options_.max_bytes / 16;
  Upload upload(*this);
  bool done = false;
  bool has_base = true;
  for (std::size_t start = 0; !done && has_base; start += kChunkBytes) {
    database_.write([&](Connection& db) {
      // Asked each time, since another thread may be putting the same bytes, or collecting.
      done = !replaces && renew_asset(db, row.hash, now_s());
      has_base = done || row.base.empty() || asset_id(db, row.base) != 0;
      if (done || !has_base) return;
      require_room(used_bytes(db) + (stored.size() - start), allowed);
      if (start == 0) upload.begin(db);
      db.run("INSERT INTO chunks VALUES (?, ?, ?)", upload.id(), static_cast<std::int64_t>(start),
             stored.substr(start, kChunkBytes));
      if (start + kChunkBytes < stored.size()) return;
      name_asset(db, upload.id(), row);
      done = renew_asset(db, row.hash, now_s());
      if (!done) fail(ErrorCode::kDataLoss, "the index of assets is damaged");
    });
  }
  return done;
}

void SqliteStore::put_version(std::string_view hash, std::string_view bytes,
                              std::string_view earlier) {
  write_or_remedy([&] {
    const bool is_stored = database_.read([&](Connection& db) { return asset_id(db, hash); }) != 0;
    write_version({hash, bytes, earlier, is_stored}, asset_reader_, database_,
                  std::bind_front(&SqliteStore::store_asset, this));
  });
}

std::optional<std::uint64_t> SqliteStore::asset_size(std::string_view hash) const {
  const std::optional<AssetRow> row = database_.watched([&] { return asset_reader_.find(hash); });
  return row ? std::optional<std::uint64_t>(row->size) : std::nullopt;
}

void SqliteStore::read_asset(std::string_view hash, const Sink& sink) const {
  database_.watched([&] { asset_reader_.stream(hash, sink); });
}

std::string SqliteStore::asset(std::string_view hash) const {
  return database_.watched([&] { return asset_reader_.whole(hash); });
}

}  // namespace rigcast::store
