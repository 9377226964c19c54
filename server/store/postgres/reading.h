#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/backup_source.h"
#include "server/store/common/asset_reader.h"
#include "server/store/common/rows.h"
#include "server/store/journal.h"
#include "server/store/postgres/values.h"

// Reads that are made both through the pool and within the one moment of a backup.
namespace rigcast::store::postgres {

// Runs one statement that changes nothing.
using Reader = std::function<Rows(const char* sql, Values values)>;

// From the columns revision, live, oldest, summary, needs_snapshot and epoch.
journal::Head head_of(const Row& row);

// From the columns hash, size, stored_size, base, patch_hash and generation.
AssetRow asset_row_of(const Row& row);

AssetReader::Tables asset_tables(const Reader& read);

// The rows of all names that have had a rig.
std::vector<RigRow> read_rig_rows(const Reader& read);

// Of the entries that the rig keeps, those that are damaged. A missing record is too.
std::vector<EntryKey> find_damaged_entries(const Reader& read, std::string_view rig);

// The assets that the rig or its history needs.
std::vector<std::string> assets_in_history(const Reader& read, std::string_view rig);

journal::Verdict verify_all(const Reader& read);

}  // namespace rigcast::store::postgres
