#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/sqlite/catalog.h"

// Rows of records and snapshots, and of the assets that rigs use.
namespace rigcast::store {

void write_entry(Connection& db, const RigRow& rig, EntryKey key, std::string_view bytes,
                 std::int64_t cost);

// Nothing if it is missing or damaged.
std::optional<std::string> read_entry(Connection& db, const RigRow& rig, EntryKey key);

// The revision of the newest snapshot that is kept, up to `at_most`; 0 if there is none.
std::int64_t find_snapshot(Connection& db, const RigRow& rig, std::int64_t at_most);

// Of the rig's entries at one revision, those that are damaged. A missing record is too.
std::vector<EntryKey> damaged_entries(Connection& db, const RigRow& rig, std::int64_t revision);

// Makes `hashes` the assets that the rig needs from its revision on, in a row for each that comes
// or goes. Returns the stored bytes of those that go.
std::int64_t hold_assets(Connection& db, const RigRow& rig, const std::vector<std::string>& hashes);

struct AssetUse {
  std::int64_t asset = 0;
  std::string hash;  // Empty if the asset is gone.
};

// The assets that the rig has needed at some time from this revision on.
std::vector<AssetUse> assets_used(Connection& db, const RigRow& rig, std::int64_t from);

}  // namespace rigcast::store
