#include "server/store/sqlite/sqlite.h"

#include <sqlite3.h>

#include <cerrno>
#include <exception>

#include "common/base/error.h"

namespace rigcast::store {
namespace {

bool out_of_space(sqlite3* handle, int code) {
  // SQLite has a code for ENOSPC in write() alone; not in fsync(), and not for quotas.
  const int cause = sqlite3_system_errno(handle);
  return code == SQLITE_FULL ||
         (code == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG));
}

void require_ok(sqlite3* handle, int code) {
  if (code == SQLITE_OK) {
    return;
  }
  if (out_of_space(handle, code)) {
    fail(ErrorCode::kResourceExhausted,
         "the server's disk is full, so nothing was changed; free some space and try again");
  }
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    fail(ErrorCode::kDataLoss, "the database is damaged ({}); restore a backup",
         sqlite3_errmsg(handle));
  }
  fail(code == SQLITE_TOOBIG ? ErrorCode::kResourceExhausted : ErrorCode::kUnavailable,
       "the server's storage failed: {}", sqlite3_errmsg(handle));
}

// Carries an exception across SQLite's C frames.
struct Progress {
  const std::function<void()>& check;
  std::exception_ptr thrown;

  static int report(void* self) {
    auto& progress = *static_cast<Progress*>(self);
    try {
      progress.check();
      return 0;
    } catch (...) {
      progress.thrown = std::current_exception();
      return 1;
    }
  }
};

}  // namespace

void Query::bind(int index, std::int64_t value) {
  require_ok(sqlite3_db_handle(statement_.get()),
             sqlite3_bind_int64(statement_.get(), index, value));
}

void Query::bind(int index, std::string_view bytes) {
  // A null pointer would bind NULL.
  const char* data = bytes.empty() ? "" : bytes.data();
  require_ok(sqlite3_db_handle(statement_.get()),
             sqlite3_bind_blob64(statement_.get(), index, data, bytes.size(), SQLITE_STATIC));
}

bool Query::next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) {
    require_ok(sqlite3_db_handle(statement_.get()), code);
  }
  return code == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, data + sqlite3_column_bytes(statement_.get(), column)};
}

void Query::Reset::operator()(sqlite3_stmt* statement) const {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

void Connection::Release::operator()(sqlite3* handle) const { sqlite3_close(handle); }

void Connection::Release::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Connection::Connection(const std::filesystem::path& file, Mode mode) {
  const int flags =
      mode == Mode::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  require_ok(handle, code);
  // Even a reader can meet a lock for a moment, while the write-ahead log is recovered or reset.
  sqlite3_busy_timeout(handle, 10'000);
}

void Connection::script(const std::string& sql) {
  require_ok(handle_.get(), sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

bool Connection::attempt(const std::string& sql) noexcept {
  return sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
}

void Connection::copy_to(const std::filesystem::path& file, const std::function<void()>& check) {
  constexpr int kInstructionsPerCheck = 200;
  Progress progress{.check = check};
  sqlite3_progress_handler(handle_.get(), kInstructionsPerCheck, Progress::report, &progress);
  try {
    run("VACUUM INTO CAST(? AS TEXT)", file.native());
  } catch (const Error&) {
    progress.thrown = progress.thrown ? progress.thrown : std::current_exception();
  }
  sqlite3_progress_handler(handle_.get(), 0, nullptr, nullptr);
  if (progress.thrown) {
    std::rethrow_exception(progress.thrown);
  }
}

std::int64_t Connection::inserted_id() const { return sqlite3_last_insert_rowid(handle_.get()); }

std::int64_t Connection::changes() const { return sqlite3_changes64(handle_.get()); }

sqlite3_stmt* Connection::compile(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* compiled = nullptr;
    require_ok(handle_.get(), sqlite3_prepare_v3(handle_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT,
                                                 &compiled, nullptr));
    statement.reset(compiled);
  }
  return statement.get();
}

}  // namespace rigcast::store
