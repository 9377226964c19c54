#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <thread>

#include "server/store/sqlite/database.h"
#include "server/store/sqlite/folder.h"
#include "server/store/sqlite/store.h"

namespace rigcast::store {

// The most that one transaction writes of an asset, and so the most that an append waits behind.
inline constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

// Where a backup is gathered before it is sent.
inline constexpr std::string_view kBackupScratchFile = "backup.tmp";

class SqliteStore final : public Store {
 public:
  SqliteStore(const std::filesystem::path& folder, Options options);

  // log.cpp
  journal::Revision append(std::string_view rig, journal::Revision expected,
                           const journal::Change& change) override;
  [[nodiscard]] journal::Revision revision(std::string_view rig) const override;
  [[nodiscard]] std::vector<std::string> rigs() const override;
  [[nodiscard]] std::vector<journal::Entry> read(std::string_view rig, journal::Revision from,
                                                 std::size_t limit) const override;
  [[nodiscard]] std::optional<journal::Entry> snapshot(std::string_view rig,
                                                       journal::Revision at_most) const override;
  [[nodiscard]] std::optional<std::string> recall(std::string_view rig,
                                                  std::string_view request_id) const override;

  // assets.cpp
  void put_asset(std::string_view hash, std::string_view bytes) override;
  [[nodiscard]] std::optional<std::uint64_t> asset_size(std::string_view hash) const override;
  void read_asset(std::string_view hash, const Sink& sink) const override;

  // collect.cpp
  void collect() override { collect_until({}); }

  // backup.cpp
  void backup(const BackupSink& sink, const std::function<void()>& check) override;

  [[nodiscard]] Usage usage() const override { return database_.usage(); }

 private:
  class Upload;

  [[nodiscard]] std::int64_t now_s() const;
  // Fails unless `bytes` is at most `allowed`, which is all or part of the storage limit.
  void require_room(std::uint64_t bytes, std::uint64_t allowed) const;
  void collect_until(const std::stop_token& stop);
  void collect_regularly(const std::stop_token& stop);
  // Takes a step toward dropping an asset that has no hash and no writer. False if there is none.
  bool drop_chunk(Connection& db);

  Options options_;
  Folder folder_;
  Database database_;
  std::mutex backup_mutex_;
  std::mutex uploads_mutex_;
  // The ids of the assets being written.
  std::multiset<std::int64_t> uploads_;
  // Last, so that it stops before anything that it uses is destroyed.
  std::jthread collector_;
};

}  // namespace rigcast::store
