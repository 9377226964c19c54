#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "server/store/postgres/url.h"
#include "server/store/postgres/values.h"

namespace rigcast::store::postgres {

using Clock = std::chrono::steady_clock;

// How long to wait for a connection or a lease, and for any other statement.
inline constexpr std::chrono::seconds kBriefPatience{2};
inline constexpr std::chrono::seconds kUsualPatience{5};
// For a step of work that no other call waits for, such as a backup.
inline constexpr std::chrono::seconds kLongPatience{60};

// One connection, on which nothing waits beyond its patience. A statement that is late is never
// cancelled, since a commit that is cancelled while it waits for a standby reports success. The
// session is given up instead. Not thread-safe.
class Session {
 public:
  // `database` is how errors name it.
  Session(const Settings& settings, std::string database);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // `sql` must be a literal: it is prepared once and kept under its address. Large values get more
  // time. After kUnavailable the statement may yet take effect, and the session is of no more use.
  Rows run(const char* sql, Values values = {}, Clock::duration patience = kLongPatience);

  // For statements that take no values.
  void script(const std::string& sql, Clock::duration patience = kLongPatience);

  // From now on it also gives up once this returns true.
  void heed(std::function<bool()> is_interrupted) { is_interrupted_ = std::move(is_interrupted); }

  // False once it has failed, or the database has closed it.
  [[nodiscard]] bool is_usable() const;

  // Whether others on the network could read it.
  [[nodiscard]] bool is_exposed() const;

 private:
  struct Finish {
    void operator()(PGconn* connection) const { PQfinish(connection); }
  };

  [[noreturn]] void give_up(const std::string& reason);
  void await(short events, Clock::time_point deadline);
  void connect(const Settings& settings);
  // Takes what a PQsend function returned. Returns once the statement has been committed.
  Result complete(int sent, Clock::time_point deadline);

  std::string database_;
  std::string warning_;
  bool has_failed_ = false;
  std::function<bool()> is_interrupted_ = [] { return false; };
  std::unordered_map<const char*, std::string> prepared_;
  std::unique_ptr<PGconn, Finish> connection_;
};

}  // namespace rigcast::store::postgres
