#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/error.h"

namespace rigcast::journal {

// Immutable bytes by their SHA-256. An asset stays for as long as a rig or its history needs it,
// and in any case for a grace time after it was last put, in which to append a change that names
// it. Thread-safe; fails as Journal does.
class AssetStore {
 public:
  using Sink = std::function<void(std::string_view chunk)>;

  virtual ~AssetStore() = default;

  // Stores `bytes` durably, or renews their grace time if they are stored already; a damaged copy
  // is replaced. `hash` must be wire::content_hash(bytes). Appends go on while a large asset is
  // written. `earlier` may name an asset that this is a new version of, so that only the difference
  // takes room.
  virtual void put_version(std::string_view hash, std::string_view bytes,
                           std::string_view earlier) = 0;

  void put_asset(std::string_view hash, std::string_view bytes) { put_version(hash, bytes, {}); }

  // In bytes; nothing if no such asset is stored.
  [[nodiscard]] virtual std::optional<std::uint64_t> asset_size(std::string_view hash) const = 0;

  // Passes the asset to `sink` in chunks of at most 1 MiB, none if it is empty, or fails with
  // kNotFound. It is checked against its hash before the first. No lock is held while `sink` runs;
  // it may throw to stop.
  virtual void read_asset(std::string_view hash, const Sink& sink) const = 0;

  // The whole asset, checked against its hash, or kNotFound.
  [[nodiscard]] virtual std::string asset(std::string_view hash) const = 0;

  // The same for one that a stored rig names, whose absence is damage.
  [[nodiscard]] std::string kept_asset(std::string_view hash) const {
    if (!asset_size(hash)) fail(ErrorCode::kDataLoss, "asset '{}' has been lost", hash);
    return asset(hash);
  }
};

}  // namespace rigcast::journal
