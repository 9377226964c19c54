#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>

#include "server/store/common/meter.h"
#include "server/store/sqlite/sqlite.h"
#include "server/store/sqlite/store.h"

namespace rigcast::store {

// Is granted in the order it was asked for. A thread that writes a large asset in many short
// transactions would win a plain mutex again and again, and starve the others.
class FairMutex {
 public:
  void lock();
  void unlock();

 private:
  std::mutex mutex_;
  std::condition_variable turn_;
  std::uint64_t issued_ = 0;
  std::uint64_t serving_ = 0;
};

// The bytes of the database that hold data, the open transaction's included.
std::uint64_t used_bytes(Connection& db);

// One writer and one reader that do not wait for each other. Thread-safe.
class Database : public Meter {
 public:
  explicit Database(const std::filesystem::path& file);

  // Until this is called, closing leaves the write-ahead log alone: a damaged one may be the only
  // copy of some changes.
  void accept() { writer_.keep_log_on_close(false); }

  // Runs `work` as one transaction, and returns once that is durable. If it throws, or the commit
  // fails, nothing has changed. Otherwise `committed` runs before any other write.
  void write(const std::function<void(Connection&)>& work,
             const std::function<void()>& committed = {});

  // Each statement in `work` sees every write that has returned.
  template <class Work>
  auto read(const Work& work) const {
    const std::scoped_lock lock(reader_mutex_);
    return work(*reader_);
  }

  [[nodiscard]] Usage usage() const;

 private:
  void commit();

  FairMutex writer_mutex_;
  Connection writer_;
  mutable FairMutex reader_mutex_;
  // Closed first, since only a writer can fold the write-ahead log into the database as it closes.
  mutable std::optional<Connection> reader_;
};

}  // namespace rigcast::store
