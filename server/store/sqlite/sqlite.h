#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

// SQLite with scopes and exceptions. Nothing here is thread-safe. SQL has one more function,
// checksum(...), which gives 64 bits that depend on the type and value of each argument.
namespace rigcast::store {

// One run of a statement. Text bound to it is not copied, so it must outlive the run.
class Query {
 public:
  explicit Query(sqlite3_stmt* statement) : statement_(statement) {}

  // Both count from 1. Bytes are bound as a blob, so any are allowed and compared exactly.
  void bind(int index, std::int64_t value);
  void bind(int index, std::string_view bytes);

  // Moves to the next row, if there is one.
  bool next();

  // Both count from 0.
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::string bytes(int column) const;

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

class Connection {
 public:
  enum class Mode { kRead, kWrite };

  Connection(const std::filesystem::path& file, Mode mode);

  // `sql` must be a literal: it is compiled once and kept under its address.
  template <class... Values>
  Query query(const char* sql, const Values&... values) {
    Query query(compile(sql));
    int index = 0;
    (query.bind(++index, values), ...);
    return query;
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    Query rows = query(sql, values...);
    while (rows.next()) {
    }
  }

  // The first column of the first row; 0 for null or no row.
  template <class... Values>
  std::int64_t integer(const char* sql, const Values&... values) {
    Query rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  // Runs any number of statements that take no values.
  void script(const std::string& sql);

  // As script(), but only says whether it worked.
  bool attempt(const std::string& sql) noexcept;

  // While statements run, `check` is called often, and may throw to stop them.
  void poll(std::function<void()> check);

  // Writes a compact copy of the database to a new file.
  void copy_to(const std::filesystem::path& file);

  // Closing normally folds the write-ahead log into the database, and deletes it.
  void keep_log_on_close(bool keep);

  // SQLite falls back to reading a file that it may not write.
  [[nodiscard]] bool read_only() const;

  // The id of the row last inserted.
  [[nodiscard]] std::int64_t inserted_id() const;
  // The rows that the last statement changed.
  [[nodiscard]] std::int64_t changes() const;

 private:
  struct Release {
    void operator()(sqlite3* handle) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* compile(const char* sql);

  std::unique_ptr<std::function<void()>> check_;
  std::unique_ptr<sqlite3, Release> handle_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

}  // namespace rigcast::store
