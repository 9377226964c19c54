// Assets, written a chunk at a time.

#include <algorithm>

#include "common/base/error.h"
#include "server/store/sqlite/patch.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

// Below this a patch saves less than its row takes.
constexpr std::size_t kMinPatchedBytes = 1024;

// Most versions are patched from the one before. Every 16th goes back 16, every 256th 256, and so
// on. So reading version n applies at most 15 patches for each hexadecimal digit of n, and each
// change is stored once for each digit.
std::int64_t base_generation(std::int64_t generation) {
  constexpr std::int64_t kRadix = 16;
  std::int64_t step = 1;
  while (generation % (step * kRadix) == 0) step *= kRadix;
  return generation - step;
}

// Damage to a version that is stored whole reaches all that are patched from it. So a new whole one
// begins once they have taken as much room as it does, which at most doubles their cost.
bool is_due_whole(const std::vector<AssetRow>& lineage) {
  constexpr std::int64_t kBytesForEachVersion = 512;
  std::int64_t bytes = lineage.front().generation * kBytesForEachVersion;
  for (const AssetRow& row : lineage) bytes += row.base.empty() ? 0 : row.stored_size;
  return bytes >= lineage.back().size;
}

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

std::optional<std::string> SqliteStore::patch_for(AssetRow& row, std::string_view bytes,
                                                  std::string_view earlier) const {
  if (earlier.empty() || bytes.size() < kMinPatchedBytes) return std::nullopt;
  try {
    const std::vector<AssetRow> lineage = asset_reader_.lineage(earlier);
    if (is_due_whole(lineage)) return std::nullopt;
    row.generation = lineage.front().generation + 1;
    row.base = std::ranges::find_if(lineage, [&](const AssetRow& each) {
                 return each.generation <= base_generation(row.generation);
               })->hash;
    std::optional<std::string> patch = make_patch(asset_reader_.whole(row.base), bytes);
    if (patch) {
      row.stored_size = std::ssize(*patch);
      row.patch_hash = sha256_of(*patch);
    }
    return patch;
  } catch (const Error& error) {
    database_.note(error);
    return std::nullopt;
  }
}

void SqliteStore::put_version(std::string_view hash, std::string_view bytes,
                              std::string_view earlier) {
  const AssetRow whole{std::string(hash), std::ssize(bytes), std::ssize(bytes)};
  write_or_remedy([&] {
    if (database_.read([&](Connection& db) { return asset_id(db, hash); }) != 0) {
      std::set<std::string> sound;
      store_asset(whole, bytes, /*replaces=*/!asset_reader_.is_sound(hash, sound));
      return;
    }
    AssetRow patched = whole;
    const std::optional<std::string> patch = patch_for(patched, bytes, earlier);
    if (!patch || !store_asset(patched, *patch, /*replaces=*/false)) {
      store_asset(whole, bytes, /*replaces=*/false);
    }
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
