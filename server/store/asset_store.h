#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace rigcast::journal {

// Immutable bytes by their SHA-256. An asset stays for as long as a kept record or snapshot names
// it, and in any case for a grace time after it was last put, in which to append such a record.
// Thread-safe; fails as Journal does.
class AssetStore {
 public:
  using Sink = std::function<void(std::string_view chunk)>;

  virtual ~AssetStore() = default;

  // Stores `bytes` durably, or renews their grace time if they are stored already. `hash` must be
  // wire::content_hash(bytes). Appends go on while a large asset is written.
  virtual void put_asset(std::string_view hash, std::string_view bytes) = 0;

  // In bytes; nothing if no such asset is stored.
  [[nodiscard]] virtual std::optional<std::uint64_t> asset_size(std::string_view hash) const = 0;

  // Passes the asset to `sink` in chunks of at most 1 MiB, none if it is empty, or fails with
  // kNotFound. No lock is held while `sink` runs; it may throw to stop.
  virtual void read_asset(std::string_view hash, const Sink& sink) const = 0;

  // The whole asset, or kNotFound.
  [[nodiscard]] std::string asset(std::string_view hash) const {
    std::string bytes;
    bytes.reserve(asset_size(hash).value_or(0));
    read_asset(hash, [&](std::string_view chunk) { bytes += chunk; });
    return bytes;
  }
};

}  // namespace rigcast::journal
