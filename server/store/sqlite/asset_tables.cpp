#include "server/store/sqlite/asset_tables.h"

namespace rigcast::store {

AssetReader::Tables asset_tables(const Access& access) {
  const auto read_row = [access](std::string_view hash) {
    std::optional<AssetRow> row;
    access([&](Connection& db) {
      Query rows = db.query(
          "SELECT checksum = checksum(?1, size, stored_size, base, patch_hash, generation), "
          "size, stored_size, base, patch_hash, generation FROM assets WHERE hash = ?1",
          hash);
      if (!rows.next()) return;
      if (rows.integer(0) == 0) fail_for_damaged_asset(hash);
      row = {std::string(hash), rows.integer(1), rows.integer(2),
             rows.bytes(3),     rows.bytes(4),   rows.integer(5)};
    });
    return row;
  };
  const auto read_chunk = [access](std::string_view hash, std::int64_t start) {
    std::string chunk;
    access([&](Connection& db) {
      Query rows = db.query(
          "SELECT bytes FROM assets JOIN chunks ON asset = id WHERE hash = ? AND start = ?", hash,
          start);
      if (rows.next()) chunk = rows.bytes(0);
    });
    return chunk;
  };
  return {read_row, read_chunk};
}

}  // namespace rigcast::store
