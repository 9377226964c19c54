#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "server/store/common/meter.h"
#include "server/store/common/upkeep.h"
#include "server/store/postgres/claims.h"
#include "server/store/postgres/pool.h"
#include "server/store/postgres/reading.h"
#include "server/store/postgres/store.h"

namespace rigcast::store::postgres {

class PostgresStore final : public SharedStore {
 public:
  PostgresStore(const std::string& url, const Limits& limits, Options options);

  // directory.cpp
  journal::ServerId join(const std::string& address, const std::string& release,
                         std::chrono::milliseconds lease) override;
  [[nodiscard]] bool renew() override;
  void leave() override;
  void interrupt() override { pool_.interrupt(); }
  [[nodiscard]] std::vector<journal::Member> members() override;
  std::optional<journal::Owner> claim(std::string_view rig, bool even_unused) override;
  void release(std::string_view rig) override;
  [[nodiscard]] journal::Epoch held_epoch(std::string_view rig) const override {
    return claims_.epoch(rig);
  }
  [[nodiscard]] std::vector<std::string> held_names() const override { return claims_.names(); }
  [[nodiscard]] std::vector<journal::Listing> listings() override;
  [[nodiscard]] journal::Replication replication() override;
  [[nodiscard]] std::map<std::string, journal::Document> documents(
      const std::map<std::string, std::uint64_t>& known) override;
  [[nodiscard]] bool put_document(const std::string& name, const std::string& text,
                                  std::uint64_t expected) override;

  // append.cpp
  journal::Revision append(std::string_view rig, journal::Revision expected,
                           const journal::Change& change) override;
  void summarise(std::string_view rig, journal::Revision revision,
                 const std::string& summary) override;

  // log.cpp
  [[nodiscard]] journal::Head head(std::string_view rig) const override;
  [[nodiscard]] std::vector<std::string> rigs() const override;
  [[nodiscard]] std::size_t rig_count() const override;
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
  // Stores it as another store has it, or else whole. Its base must have been put.
  void copy_asset(const AssetRow& row, const AssetReader& source);
  [[nodiscard]] std::optional<std::uint64_t> asset_size(std::string_view hash) const override;
  void read_asset(std::string_view hash, const Sink& sink) const override;
  [[nodiscard]] std::string asset(std::string_view hash) const override;

  // collect.cpp
  void collect() override { collect_until({}, Urgency::kRoutine); }

  // backup.cpp
  void backup(const BackupSink& sink, const std::function<void()>& check) override;
  journal::Verdict verify(const std::function<void()>& check) override;

  // While the database is away, the bytes are those last read.
  [[nodiscard]] Usage usage() const override;

  // A session outside the pool, for long work.
  [[nodiscard]] std::unique_ptr<Session> connect() { return connector_.connect(); }

 private:
  // What a change that mends a rig gives up.
  struct Losses {
    std::vector<std::int64_t> records;
    std::vector<std::int64_t> snapshots;
    std::vector<std::string> assets;
  };

  Rows query(const char* sql, Values values = {}) const;
  // As query(), and counts as a commit.
  Rows write(const char* sql, Values values = {});
  // On a connection that nothing else uses, with little patience.
  Rows query_apart(Pool& pool, const char* sql, Values values = {});
  [[nodiscard]] Reader reader() const;

  // Runs `write`, and once more after collecting if there is no room for it.
  void write_or_collect(const std::function<void()>& write);

  [[nodiscard]] Losses find_losses(std::string_view rig) const;
  void store_change(std::string_view rig, journal::Revision expected,
                    const journal::Change& change);
  // Has the rig's next change, through whichever server, store a snapshot.
  void suspect(std::string_view rig) const;
  void note_damage(const journal::Verdict& verdict) const;

  [[nodiscard]] bool has_asset(std::string_view hash) const;
  bool store_asset(const AssetRow& row, std::string_view stored, bool replaces);

  void collect_until(const std::stop_token& stop, Urgency urgency);

  Options options_;
  Connector connector_;
  mutable Pool pool_;
  Pool lease_pool_;
  Pool members_pool_;
  Meter meter_;
  // Names this object's row of `servers`, whatever the id of its lease.
  std::string process_;
  std::atomic<std::int64_t> join_attempts_ = 0;
  mutable Claims claims_;
  AssetReader asset_reader_;
  mutable std::atomic<std::uint64_t> last_used_bytes_ = 0;
  mutable std::atomic<Clock::time_point> usage_failed_at_{};
  std::mutex backup_mutex_;
  std::mutex verifying_;

  // Last, so that it stops before anything that it uses is destroyed.
  std::jthread collector_;
};

}  // namespace rigcast::store::postgres
