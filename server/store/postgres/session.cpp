#include "server/store/postgres/session.h"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "server/store/postgres/errors.h"

namespace rigcast::store::postgres {
namespace {

constexpr std::size_t kSlowestBytesPerMs = 2'000;
constexpr int kBinaryFormat = 1;

// Whatever the role's own settings are, a commit must wait for the standbys and warn if it could
// not. Every statement has an index to use, which a plan made while a table was small would not.
// The timeouts free what a server that has died or frozen leaves behind.
constexpr const char* kSessionSettings = R"(
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') <> 'remote_apply';
  SET client_min_messages = warning;
  SET default_transaction_isolation = 'read committed';
  SET search_path = pg_catalog;
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET jit = off;
  SET statement_timeout = 0;
  SET lock_timeout = '4s';
  SET idle_in_transaction_session_timeout = '1min';
  SET tcp_keepalives_idle = 30;
  SET tcp_keepalives_interval = 10;
  SET tcp_keepalives_count = 3;
)";

void keep_warning(void* warning, const PGresult* notice) {
  if (one_line(PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED)) != "WARNING") return;
  *static_cast<std::string*>(warning) =
      one_line(PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
}

}  // namespace

Session::Session(const Settings& settings, std::string database) : database_(std::move(database)) {
  connect(settings);
  script(kSessionSettings, kBriefPatience);
}

void Session::give_up(const std::string& reason) {
  has_failed_ = true;
  fail(ErrorCode::kUnavailable, "the database at {} cannot be reached: {}", database_, reason);
}

void Session::await(short events, Clock::time_point deadline) {
  pollfd socket{PQsocket(connection_.get()), events, 0};
  if (socket.fd < 0) give_up(one_line(PQerrorMessage(connection_.get())));
  constexpr int kSliceMs = 50;
  while (poll(&socket, 1, kSliceMs) <= 0) {
    if (Clock::now() >= deadline || is_interrupted_()) give_up("it did not answer in time");
  }
}

void Session::connect(const Settings& settings) {
  std::vector<const char*> keywords(settings.size() + 1);
  std::vector<const char*> values(settings.size() + 1);
  std::ranges::transform(settings, keywords.begin(), [](auto& each) { return each.first.c_str(); });
  std::ranges::transform(settings, values.begin(), [](auto& each) { return each.second.c_str(); });
  connection_.reset(PQconnectStartParams(keywords.data(), values.data(), /*expand_dbname=*/0));
  if (!connection_) throw std::bad_alloc();
  PQsetNoticeReceiver(connection_.get(), keep_warning, &warning_);

  const Clock::time_point deadline = Clock::now() + kBriefPatience;
  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = PQconnectPoll(connection_.get())) {
    if (step == PGRES_POLLING_FAILED) give_up(one_line(PQerrorMessage(connection_.get())));
    await(step == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline);
  }
  PQsetnonblocking(connection_.get(), 1);
}

Result Session::complete(int sent, Clock::time_point deadline) {
  PGconn* const connection = connection_.get();
  if (sent == 0) give_up(one_line(PQerrorMessage(connection)));
  warning_.clear();
  Result last;
  // Rows arrive before the commit does, so only the end of all results tells of success.
  while (true) {
    const int unsent = PQflush(connection);
    if (unsent < 0) give_up(one_line(PQerrorMessage(connection)));
    if (unsent > 0 || PQisBusy(connection) != 0) {
      await(unsent > 0 ? POLLIN | POLLOUT : POLLIN, deadline);
      if (PQconsumeInput(connection) == 0) give_up(one_line(PQerrorMessage(connection)));
      // A long answer may take its time, so long as it keeps coming.
      deadline = std::max(deadline, Clock::now() + std::chrono::seconds(1));
      continue;
    }
    Result next(PQgetResult(connection));
    if (!next) break;
    if (!last || PQresultStatus(last.get()) != PGRES_FATAL_ERROR) last = std::move(next);
  }
  if (!last || PQstatus(connection) != CONNECTION_OK) give_up(one_line(PQerrorMessage(connection)));
  if (PQresultStatus(last.get()) == PGRES_FATAL_ERROR) {
    const Error error = statement_error(last.get(), database_);
    // It may have become a standby, and then the next session must look for the primary.
    has_failed_ = error.code() == ErrorCode::kUnavailable;
    throw Error(error);
  }
  // That is the only sign of a commit that has stopped waiting for its standby.
  if (!warning_.empty()) {
    has_failed_ = true;
    fail(ErrorCode::kUnavailable, "the database at {} did not confirm the write: {}", database_,
         warning_);
  }
  return last;
}

Rows Session::run(const char* sql, Values values, Clock::duration patience) {
  const int count = static_cast<int>(values.size());
  std::vector<Oid> types(count);
  std::vector<const char*> data(count);
  std::vector<int> sizes(count);
  const std::vector<int> formats(count, kBinaryFormat);
  for (int i = 0; i < count; ++i) {
    const Value& value = values.begin()[i];
    const std::string_view bytes = value.encoded();
    types[i] = value.type();
    data[i] = bytes.data();
    sizes[i] = static_cast<int>(bytes.size());
    patience += std::chrono::milliseconds(bytes.size() / kSlowestBytesPerMs);
  }
  const Clock::time_point deadline = Clock::now() + patience;
  if (!prepared_.contains(sql)) {
    std::string name = fmt::format("rigcast_{}", prepared_.size());
    complete(PQsendPrepare(connection_.get(), name.c_str(), sql, count, types.data()), deadline);
    prepared_.emplace(sql, std::move(name));
  }
  return Rows(
      complete(PQsendQueryPrepared(connection_.get(), prepared_.at(sql).c_str(), count, data.data(),
                                   sizes.data(), formats.data(), kBinaryFormat),
               deadline));
}

void Session::script(const std::string& sql, Clock::duration patience) {
  complete(PQsendQuery(connection_.get(), sql.c_str()), Clock::now() + patience);
}

bool Session::is_usable() const {
  // All that the database says unasked is that it is closing the connection.
  pollfd socket{PQsocket(connection_.get()), POLLIN, 0};
  return !has_failed_ && PQtransactionStatus(connection_.get()) == PQTRANS_IDLE &&
         poll(&socket, 1, 0) == 0;
}

bool Session::is_exposed() const {
  const std::string_view address = PQhostaddr(connection_.get());
  const bool is_local = address.empty() || address.starts_with("127.") || address == "::1";
  return !is_local && PQsslInUse(connection_.get()) == 0 && PQgssEncInUse(connection_.get()) == 0;
}

}  // namespace rigcast::store::postgres
