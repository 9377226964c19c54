#pragma once

#include <functional>
#include <string_view>

#include "server/store/common/asset_reader.h"
#include "server/store/common/meter.h"

// Choosing how to store an asset: whole, or as a patch from an earlier version.
namespace rigcast::store {

// The arguments of AssetStore::put_version().
struct AssetVersion {
  std::string_view hash;
  std::string_view bytes;
  std::string_view earlier;
  bool is_stored = false;  // Whether the store has a row for the hash, sound or not.
};

// Stores a row with its chunks. Unless it `replaces` a damaged copy, it only renews one that is
// there. False if the row's base is no longer stored, and then neither is the row.
using WriteAsset = std::function<bool(const AssetRow& row, std::string_view stored, bool replaces)>;

void write_version(const AssetVersion& version, const AssetReader& reader, const Meter& meter,
                   const WriteAsset& write);

}  // namespace rigcast::store
