// Assets, written a chunk at a time. Each chunk is a commit of its own, so the standbys never fall
// so far behind that a lease's renewal must wait for them.

#include <functional>

#include "server/store/common/asset_versions.h"
#include "server/store/postgres/postgres_store.h"

namespace rigcast::store::postgres {

bool PostgresStore::has_asset(std::string_view hash) const {
  return !query("SELECT FROM rigcast.assets WHERE hash = $1", {hash}).empty();
}

bool PostgresStore::store_asset(const AssetRow& row, std::string_view stored, bool replaces) {
  std::int64_t upload = 0;
  for (std::size_t start = 0;; start += kChunkBytes) {
    const Rows rows =
        write("SELECT rigcast.put_chunk($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
              {upload, start, stored.substr(start, kChunkBytes), replaces, seconds_now(options_),
               row.hash, row.size, row.stored_size, row.base, row.patch_hash, row.generation});
    upload = rows.front().integer(0);
    if (upload == 0) return !rows.front().is_null(0);
  }
}

void PostgresStore::put_version(std::string_view hash, std::string_view bytes,
                                std::string_view earlier) {
  write_or_collect([&] {
    write_version({hash, bytes, earlier, has_asset(hash)}, asset_reader_, meter_,
                  std::bind_front(&PostgresStore::store_asset, this));
  });
}

void PostgresStore::copy_asset(const AssetRow& row, const AssetReader& source) {
  bool is_copied = false;
  if (!row.base.empty() && !has_asset(row.hash)) {
    write_or_collect([&] { is_copied = store_asset(row, source.stored_bytes(row), false); });
  }
  if (!is_copied) put_asset(row.hash, source.whole(row.hash));
}

std::optional<std::uint64_t> PostgresStore::asset_size(std::string_view hash) const {
  const std::optional<AssetRow> row = meter_.watched([&] { return asset_reader_.find(hash); });
  return row ? std::optional<std::uint64_t>(row->size) : std::nullopt;
}

void PostgresStore::read_asset(std::string_view hash, const Sink& sink) const {
  meter_.watched([&] { asset_reader_.stream(hash, sink); });
}

std::string PostgresStore::asset(std::string_view hash) const {
  return meter_.watched([&] { return asset_reader_.whole(hash); });
}

}  // namespace rigcast::store::postgres
