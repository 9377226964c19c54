#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/store/asset_store.h"

namespace rigcast::store {

// The most that one transaction writes of an asset, and so the most that an append waits behind.
inline constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

// An asset's chunks hold either its bytes, or a patch that makes them from those of its `base`.
struct AssetRow {
  std::string hash;
  std::int64_t size = 0;
  std::int64_t stored_size = 0;
  // These two are empty, and `generation` is 0, unless it is a patch.
  std::string base;
  std::string patch_hash;
  std::int64_t generation = 0;  // Versions since the last that was stored whole.
};

// SHA-256, in lower-case hex.
std::string sha256_of(std::string_view bytes);

[[noreturn]] void fail_for_damaged_asset(std::string_view hash);

// Reads assets and verifies them. Throws kDataLoss for damage and kNotFound for an unknown hash.
class AssetReader {
 public:
  // How a store reads its tables, in one short statement each.
  struct Tables {
    // Throws kDataLoss if the row is damaged.
    std::function<std::optional<AssetRow>(std::string_view hash)> row;
    // Empty if there is none.
    std::function<std::string(std::string_view hash, std::int64_t start)> chunk;
  };

  explicit AssetReader(Tables tables) : tables_(std::move(tables)) {}

  [[nodiscard]] std::optional<AssetRow> find(std::string_view hash) const {
    return tables_.row(hash);
  }

  // The asset, then its base, and so on to the one that is stored whole.
  [[nodiscard]] std::vector<AssetRow> lineage(std::string_view hash) const;

  // The row's own bytes, which may be a patch.
  [[nodiscard]] std::string stored_bytes(const AssetRow& row) const;

  [[nodiscard]] std::string whole(std::string_view hash) const;
  void stream(std::string_view hash, const journal::AssetStore::Sink& sink) const;

  // Whether it is there, and it and its bases are as they were stored. It rebuilds nothing, and
  // skips the hashes in `sound`, which it adds to. So many versions cost only their stored bytes.
  [[nodiscard]] bool is_sound(std::string_view hash, std::set<std::string>& sound) const;

 private:
  // Passes on the row's own chunks, and then throws unless they had the right hash.
  void read_chunks(const AssetRow& row, const journal::AssetStore::Sink& sink) const;

  Tables tables_;
};

}  // namespace rigcast::store
