#include "server/store/sqlite/database.h"

#include <chrono>

#include "common/base/error.h"
#include "server/logs/logs.h"
#include "server/store/sqlite/schema.h"

namespace rigcast::store {

void FairMutex::lock() {
  std::unique_lock lock(mutex_);
  const std::uint64_t ticket = issued_++;
  turn_.wait(lock, [&] { return serving_ == ticket; });
}

void FairMutex::unlock() {
  const std::scoped_lock lock(mutex_);
  ++serving_;
  turn_.notify_all();
}

std::uint64_t used_bytes(Connection& db) {
  return db.integer(
      "SELECT (page_count - freelist_count) * page_size "
      "FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
}

Database::Database(const std::filesystem::path& file) : writer_(file, Connection::Mode::kWrite) {
  prepare_schema(writer_);
  writer_.keep_log_on_close(true);
  reader_.emplace(file, Connection::Mode::kRead);
}

void Database::write(const std::function<void(Connection&)>& work,
                     const std::function<void()>& committed) {
  const std::scoped_lock lock(writer_mutex_);
  try {
    writer_.run("BEGIN IMMEDIATE");
    work(writer_);
    commit();
  } catch (...) {
    writer_.attempt("ROLLBACK");
    throw;
  }
  if (committed) committed();
}

void Database::commit() {
  const auto start = std::chrono::steady_clock::now();
  try {
    writer_.run("COMMIT");
  } catch (const Error& error) {
    logs::error("commit failed", {{"error", error.what()}});
    writer_.attempt("ROLLBACK");
    // On a full disk the log cannot grow, but once checkpointed it is reused from its start.
    writer_.attempt("PRAGMA wal_checkpoint(PASSIVE)");
    // If only the sync failed, the whole transaction lies in the log, where recovery from a crash
    // would find it. A transaction that changes nothing overwrites it.
    writer_.attempt(fmt::format("PRAGMA user_version = {}", kFormatVersion));
    count_failed_commit();
    throw;
  }
  count_commit(start);
}

Usage Database::usage() const {
  Usage usage = counts();
  usage.bytes = read(used_bytes);
  return usage;
}

}  // namespace rigcast::store
