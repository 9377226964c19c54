#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "server/store/asset_store.h"
#include "server/store/backup_source.h"
#include "server/store/journal.h"

namespace rigcast::store {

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
  // Since the store was opened.
  std::uint64_t commits = 0;
  std::uint64_t failed_commits = 0;
  std::uint64_t faults = 0;  // Reads and writes that the device failed.
  std::uint64_t damage = 0;  // Times that damaged data was met.
  double commit_time_s = 0;
};

// The journal and the assets, in one database. A backup is the database file of a data folder.
class Store : public journal::Journal, public journal::AssetStore, public journal::BackupSource {
 public:
  // Drops old history, unused assets and old request ids, and frees the room that they took.
  virtual void collect() = 0;

  [[nodiscard]] virtual Usage usage() const = 0;
};

}  // namespace rigcast::store
