#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "server/store/common/asset_reader.h"
#include "server/store/common/rows.h"
#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// Makes the database file of a data folder from another store's rows. A row that is not `sound`
// gets a wrong checksum, so that damage is never passed off as data.
class FolderWriter {
 public:
  explicit FolderWriter(const std::filesystem::path& file);

  // Assets come before the rigs that use them. A chunk belongs to the last asset added.
  void add_asset(const AssetRow& row, std::int64_t put_at_s, bool sound);
  void add_chunk(std::int64_t start, std::string_view bytes);

  // The other rows belong to the last rig added.
  void add_rig(RigRow row);
  void add_entry(const EntryRow& row, bool sound);
  void add_request(const RequestRow& row, bool sound);
  void add_use(const UseRow& row);

  // The file is whole once this has returned.
  void finish();

 private:
  Connection db_;
  std::int64_t asset_ = 0;
  std::int64_t rig_ = 0;
};

}  // namespace rigcast::store
