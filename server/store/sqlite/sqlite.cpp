#include "server/store/sqlite/sqlite.h"

#include <sqlite3.h>
#include <xxhash.h>

#include <cerrno>
#include <exception>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"

namespace rigcast::store {
namespace {

bool out_of_space(sqlite3* handle, int code) {
  // SQLite has a code for ENOSPC in write() alone; not in fsync(), and not for quotas. Nor does it
  // keep the cause when a COMMIT fails, which is then still in errno.
  const auto means_full = [](int cause) {
    return cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  };
  return code == SQLITE_FULL ||
         (code == SQLITE_IOERR && (means_full(errno) || means_full(sqlite3_system_errno(handle))));
}

// Carries what a connection's check throws across SQLite's C frames.
thread_local std::exception_ptr thrown_by_check;

int run_check(void* check) {
  try {
    (*static_cast<std::function<void()>*>(check))();
    return 0;
  } catch (...) {
    thrown_by_check = std::current_exception();
    return 1;
  }
}

// Our statements are fixed and respect the constraints, so they fail in these ways only if the
// tables, or the text that describes them, are not as they were written.
bool means_damage(int code) {
  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
         code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH;
}

void require_ok(sqlite3* handle, int code) {
  if (code == SQLITE_OK) {
    return;
  }
  if (thrown_by_check) {
    std::rethrow_exception(std::exchange(thrown_by_check, nullptr));
  }
  if (out_of_space(handle, code)) {
    fail(ErrorCode::kResourceExhausted,
         "the server's disk is full, so nothing was changed; free some space and try again");
  }
  if (means_damage(code)) {
    fail(ErrorCode::kDataLoss, "the database is damaged ({})", printable(sqlite3_errmsg(handle)));
  }
  fail(code == SQLITE_TOOBIG ? ErrorCode::kResourceExhausted : ErrorCode::kUnavailable,
       "the server's storage failed: {}", sqlite3_errmsg(handle));
}

// Stored checksums depend on this, so it may never change. A number is taken as its decimal text.
void sql_checksum(sqlite3_context* context, int count, sqlite3_value** values) {
  XXH64_hash_t sum = 0;
  for (int i = 0; i < count; ++i) {
    const int type = sqlite3_value_type(values[i]);
    const void* bytes = sqlite3_value_blob(values[i]);
    sum = XXH3_64bits_withSeed(bytes, sqlite3_value_bytes(values[i]), sum + type);
  }
  sqlite3_result_int64(context, static_cast<std::int64_t>(sum));
}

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
  errno = 0;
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
  require_ok(handle, sqlite3_create_function(handle, "checksum", -1, SQLITE_UTF8, nullptr,
                                             sql_checksum, nullptr, nullptr));
}

void Connection::script(const std::string& sql) {
  errno = 0;
  require_ok(handle_.get(), sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

bool Connection::attempt(const std::string& sql) noexcept {
  return sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
}

void Connection::poll(std::function<void()> check) {
  constexpr int kInstructionsPerCheck = 200;
  check_ = std::make_unique<std::function<void()>>(std::move(check));
  sqlite3_progress_handler(handle_.get(), kInstructionsPerCheck, run_check, check_.get());
}

void Connection::copy_to(const std::filesystem::path& file) {
  run("VACUUM INTO CAST(? AS TEXT)", file.native());
}

void Connection::keep_log_on_close(bool keep) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep ? 1 : 0, nullptr);
}

bool Connection::read_only() const { return sqlite3_db_readonly(handle_.get(), "main") == 1; }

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
