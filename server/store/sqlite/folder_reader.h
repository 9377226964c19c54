#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "server/store/backup_source.h"
#include "server/store/common/asset_reader.h"
#include "server/store/common/rows.h"
#include "server/store/common/scratch_folder.h"
#include "server/store/sqlite/folder.h"
#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// The rows of a data folder of any format, for copying to another store. It changes none of the
// folder's data, and keeps servers out while it lives.
class FolderReader {
 public:
  // Verifies all of it, and fails with kDataLoss if anything is damaged.
  explicit FolderReader(const std::filesystem::path& folder);

  [[nodiscard]] const journal::Verdict& verdict() const { return verdict_; }

  // With those that have been deleted.
  [[nodiscard]] std::vector<RigRow> rigs();

  // These leave out what only waits to be collected. Requests come in the order they were made.
  void each_entry(const RigRow& rig, const std::function<void(const EntryRow&)>& visit);
  void each_request(const RigRow& rig, const std::function<void(const RequestRow&)>& visit);
  [[nodiscard]] std::vector<UseRow> uses(const RigRow& rig);

  [[nodiscard]] AssetReader assets();

 private:
  Folder folder_;
  std::optional<ScratchFolder> migrated_;  // Holds a copy of a folder in an earlier format.
  std::optional<Connection> db_;
  journal::Verdict verdict_;
};

}  // namespace rigcast::store
