#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "server/store/common/upkeep.h"
#include "server/store/sqlite/asset_tables.h"
#include "server/store/sqlite/catalog.h"
#include "server/store/sqlite/database.h"
#include "server/store/sqlite/entries.h"
#include "server/store/sqlite/folder.h"
#include "server/store/sqlite/store.h"

namespace rigcast::store {

// Where a backup is gathered before it is sent.
inline constexpr std::string_view kBackupScratchFile = "backup.tmp";

class SqliteStore final : public Store {
 public:
  SqliteStore(const std::filesystem::path& folder, Options options);

  // append.cpp
  journal::Revision append(std::string_view rig, journal::Revision expected,
                           const journal::Change& change) override;
  void summarise(std::string_view rig, journal::Revision revision,
                 const std::string& summary) override;

  // log.cpp
  [[nodiscard]] journal::Head head(std::string_view rig) const override;
  [[nodiscard]] std::vector<std::string> rigs() const override { return catalog_.live_names(); }
  [[nodiscard]] std::size_t rig_count() const override { return catalog_.live_count(); }
  [[nodiscard]] std::vector<journal::Entry> read(std::string_view rig, journal::Revision from,
                                                 std::size_t limit) const override;
  [[nodiscard]] std::optional<journal::Entry> snapshot(std::string_view rig,
                                                       journal::Revision at_most) const override;
  [[nodiscard]] std::vector<std::string> assets(std::string_view rig) const override;
  [[nodiscard]] std::optional<std::string> recall(std::string_view rig,
                                                  std::string_view request_id) const override;

  // assets.cpp
  void put_version(std::string_view hash, std::string_view bytes,
                   std::string_view earlier) override;
  [[nodiscard]] std::optional<std::uint64_t> asset_size(std::string_view hash) const override;
  void read_asset(std::string_view hash, const Sink& sink) const override;
  [[nodiscard]] std::string asset(std::string_view hash) const override;

  // collect.cpp
  void collect() override { collect_until({}, Urgency::kRoutine); }

  // backup.cpp
  void backup(const BackupSink& sink, const std::function<void()>& check) override;

  // verify.cpp
  journal::Verdict verify(const std::function<void()>& check) override;

  [[nodiscard]] Usage usage() const override { return database_.usage(); }

 private:
  class Upload;
  // What a change that mends a rig gives up.
  struct Losses {
    std::vector<EntryKey> entries;
    std::vector<std::int64_t> assets;
  };

  [[nodiscard]] std::int64_t now_s() const { return seconds_now(options_); }
  // Fails unless `bytes` is at most `allowed`, which is all or part of the storage limit.
  void require_room(std::uint64_t bytes, std::uint64_t allowed) const;
  // Runs `write`, and once more after collecting if there is no room for it, or after rebuilding
  // the
  // indexes if it meets damage. That holds up all writes, so it is tried only once.
  void write_or_remedy(const std::function<void()>& write);

  // False if it could not be done.
  bool rebuild_indexes();

  [[nodiscard]] Losses find_losses(const RigRow& rig) const;
  void extend(Connection& db, RigRow& rig, const journal::Change& change,
              const Losses& losses) const;

  // False if its base is no longer stored, and then neither is it.
  bool store_asset(const AssetRow& row, std::string_view stored, bool replaces);

  void collect_until(const std::stop_token& stop, Urgency urgency);
  // Takes a step toward dropping an asset that has no hash and no writer. False if there is none.
  bool drop_chunks(Connection& db);

  Options options_;
  Folder folder_;
  Database database_;
  Catalog catalog_;
  AssetReader asset_reader_;
  std::mutex backup_mutex_;
  std::mutex verifying_;
  std::atomic<bool> has_tried_rebuilding_ = false;
  std::mutex uploads_mutex_;
  // The ids of the assets being written.
  std::multiset<std::int64_t> uploads_;
  std::mutex collecting_;  // Guards the next.
  // For each rig's id, where its history began when what lay before that was last dropped.
  std::map<std::int64_t, std::int64_t> swept_;
  // Last, so that it stops before anything that it uses is destroyed.
  std::jthread collector_;
};

}  // namespace rigcast::store
