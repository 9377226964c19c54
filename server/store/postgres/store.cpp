#include "server/store/postgres/store.h"

#include <random>
#include <utility>

#include "server/store/postgres/errors.h"
#include "server/store/postgres/postgres_store.h"
#include "server/store/postgres/schema.h"

namespace rigcast::store::postgres {
namespace {

// With the two that stand apart, ten servers fit PostgreSQL's default of 100 connections.
constexpr std::size_t kPooledSessions = 6;

std::string random_process_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace

PostgresStore::PostgresStore(const std::string& url, const Limits& limits, Options options)
    : options_(std::move(options)),
      connector_(url),
      pool_(connector_, kPooledSessions),
      lease_pool_(connector_, 1),
      members_pool_(connector_, 1),
      process_(random_process_name()),
      asset_reader_(asset_tables(reader())) {
  prepare_schema(connector_, limits);
  collector_ = collect_regularly(
      options_, [this](const std::stop_token& stop) { collect_until(stop, Urgency::kRoutine); });
}

Rows PostgresStore::query(const char* sql, Values values) const {
  return meter_.watched([&] { return pool_.run(sql, values, kUsualPatience); });
}

Rows PostgresStore::write(const char* sql, Values values) {
  const Clock::time_point began = Clock::now();
  try {
    Rows rows = query(sql, values);
    meter_.count_commit(began);
    return rows;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kUnavailable) meter_.count_failed_commit();
    throw;
  }
}

Rows PostgresStore::query_apart(Pool& pool, const char* sql, Values values) {
  try {
    return pool.run(sql, values, kBriefPatience);
  } catch (const Error& error) {
    meter_.note(error);
    pool_.close_idle();
    members_pool_.close_idle();
    throw;
  }
}

Reader PostgresStore::reader() const {
  // What these throw is counted by whoever calls them.
  return [this](const char* sql, Values values) { return pool_.run(sql, values, kUsualPatience); };
}

void PostgresStore::write_or_collect(const std::function<void()>& write) {
  try {
    return write();
  } catch (const Error& error) {
    if (!is_short_of_room(error)) throw;
  }
  collect_until({}, Urgency::kShortOfRoom);
  write();
}

Usage PostgresStore::usage() const {
  // Metrics ask several times in a row, and matter most when the database is away.
  if (Clock::now() > usage_failed_at_.load() + kUsualPatience) {
    try {
      last_used_bytes_ = std::max<std::int64_t>(
          pool_.run("SELECT rigcast.used_bytes()", {}, kBriefPatience).front().integer(0), 0);
    } catch (const Error& error) {
      meter_.note(error);
      usage_failed_at_ = Clock::now();
    }
  }
  Usage usage = meter_.counts();
  usage.bytes = last_used_bytes_;
  return usage;
}

std::unique_ptr<SharedStore> open(const std::string& url, const Limits& limits, Options options) {
  return std::make_unique<PostgresStore>(url, limits, std::move(options));
}

std::string describe_url(const std::string& url) { return parse_url(url).description; }

}  // namespace rigcast::store::postgres
