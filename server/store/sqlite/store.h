#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "server/store/asset_store.h"
#include "server/store/backup_source.h"
#include "server/store/journal.h"

namespace rigcast::store {

// The only file of a data folder that a copy needs.
inline constexpr std::string_view kDatabaseFile = "rigcast.db";

inline constexpr std::chrono::hours kRequestMemory{24};

struct Options {
  // The most that the database may hold. Assets may fill all but a sixteenth, so that rigs can
  // still be posed when uploads are refused.
  std::uint64_t max_bytes = std::uint64_t{16} << 30;
  // The most that one rig's history may take beyond the rig itself; 0 is a sixteenth of
  // `max_bytes`. Its last change is kept whatever its size.
  std::uint64_t max_history_bytes = 0;
  // How long an asset that nothing names is kept after it was last put.
  std::chrono::seconds asset_grace = std::chrono::hours(1);
  // How often collect() runs by itself; zero for never.
  std::chrono::seconds collect_every = std::chrono::minutes(1);
  std::function<std::chrono::system_clock::time_point()> clock = std::chrono::system_clock::now;
};

struct Usage {
  // What counts against Options::max_bytes.
  std::uint64_t bytes = 0;
  // Since the folder was opened.
  std::uint64_t commits = 0;
  std::uint64_t failed_commits = 0;
  std::uint64_t faults = 0;  // Reads and writes that the device failed.
  std::uint64_t damage = 0;  // Times that damaged data was met.
  double commit_time_s = 0;
};

// A data folder: the journal and the assets, in one SQLite database. A backup is a copy of
// kDatabaseFile.
class Store : public journal::Journal, public journal::AssetStore, public journal::BackupSource {
 public:
  // Drops old history, unused assets and old request ids, and gives free space back to the file
  // system.
  virtual void collect() = 0;

  [[nodiscard]] virtual Usage usage() const = 0;
};

// Opens the folder, or creates it, or brings it up to this format. Fails with kFailedPrecondition
// if another server has it open, a newer version wrote it or it cannot be written to, and with
// kDataLoss if it is damaged as a whole.
std::unique_ptr<Store> open(const std::filesystem::path& folder, Options options = {});

// Reads all of a folder without changing its data. A server may be using it.
journal::Verdict verify_folder(const std::filesystem::path& folder);

}  // namespace rigcast::store
