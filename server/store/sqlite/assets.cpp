// Assets, written and read a chunk at a time.

#include "common/base/error.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

bool renew_asset(Connection& db, std::string_view hash, std::int64_t now_s) {
  db.run("UPDATE assets SET put_at = ? WHERE hash = ?", now_s, hash);
  return db.changes() > 0;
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

  void begin(Connection& db, std::int64_t size) {
    db.run("INSERT INTO assets (size, put_at) VALUES (?, ?)", size, store_.now_s());
    const std::scoped_lock lock(store_.uploads_mutex_);
    id_ = *store_.uploads_.insert(db.inserted_id());
  }

  [[nodiscard]] std::int64_t id() const { return id_; }

 private:
  SqliteStore& store_;
  std::int64_t id_ = 0;
};

void SqliteStore::put_asset(std::string_view hash, std::string_view bytes) {
  const std::uint64_t allowed = options_.max_bytes - options_.max_bytes / 16;
  Upload upload(*this);
  bool stored = false;
  for (std::size_t start = 0; !stored; start += kChunkBytes) {
    database_.write([&](Connection& db) {
      // Asked each time, since another thread may be putting the same bytes.
      stored = renew_asset(db, hash, now_s());
      if (stored) {
        return;
      }
      require_room(used_bytes(db) + (bytes.size() - start), allowed);
      if (start == 0) {
        upload.begin(db, std::ssize(bytes));
      }
      db.run("INSERT INTO chunks VALUES (?, ?, ?)", upload.id(), static_cast<std::int64_t>(start),
             bytes.substr(start, kChunkBytes));
      stored = start + kChunkBytes >= bytes.size();
      if (stored) {
        db.run("UPDATE assets SET hash = ?, put_at = ? WHERE id = ?", hash, now_s(), upload.id());
      }
    });
  }
}

std::optional<std::uint64_t> SqliteStore::asset_size(std::string_view hash) const {
  return database_.read([&](Connection& db) {
    Query rows = db.query("SELECT size FROM assets WHERE hash = ?", hash);
    return rows.next() ? std::optional<std::uint64_t>(rows.integer(0)) : std::nullopt;
  });
}

void SqliteStore::read_asset(std::string_view hash, const Sink& sink) const {
  std::int64_t size = 0;
  std::int64_t start = 0;
  do {
    const std::string chunk = database_.read([&](Connection& db) {
      Query rows = db.query(
          "SELECT size, bytes FROM assets JOIN chunks ON asset = id WHERE hash = ? AND start = ?",
          hash, start);
      if (!rows.next()) {
        fail(ErrorCode::kNotFound, "no asset '{}' is stored", hash);
      }
      size = rows.integer(0);
      return rows.bytes(1);
    });
    if (!chunk.empty()) {
      sink(chunk);
    } else if (size != 0) {
      fail(ErrorCode::kDataLoss, "asset '{}' is damaged; restore a backup", hash);
    }
    start += std::ssize(chunk);
  } while (start < size);
}

}  // namespace rigcast::store
