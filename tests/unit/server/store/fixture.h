#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/wire/assets.h"
#include "server/store/postgres/store.h"
#include "server/store/sqlite/store.h"
#include "tests/harness/postgres.h"
#include "tests/support/paths.h"

namespace rigcast::test {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr journal::Revision kAnyRevision = UINT64_MAX;

template <class Work>
std::optional<ErrorCode> failure_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

// No two chunks of it are alike, so a chunk out of place shows.
inline std::string patterned_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  for (std::size_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<char>(i % 251);
  }
  return bytes;
}

// It does not compress, and no two seeds give anything alike.
inline std::string random_bytes(std::size_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

using Hashes = std::vector<std::string>;

enum class Engine { kSqlite, kPostgres };

inline void PrintTo(Engine engine, std::ostream* out) {
  *out << (engine == Engine::kSqlite ? "Sqlite" : "Postgres");
}

// A store with a clock that only the test moves, and no collection but what the test asks for.
class StoreTest : public ::testing::Test {
 protected:
  explicit StoreTest(Engine engine = Engine::kSqlite) {
    if (engine == Engine::kPostgres) database.emplace();
    reopen();
  }

  void reopen() {
    if (shared != nullptr) std::exchange(shared, nullptr)->leave();
    store.reset();
    store = database ? join(database->url()) : store::open(folder.path(), options);
    shared = dynamic_cast<store::postgres::SharedStore*>(store.get());
  }

  // Another server of the database, whose lease outlasts the test.
  [[nodiscard]] std::unique_ptr<store::postgres::SharedStore> join(
      const std::string& url, const std::string& address = "first:1") const {
    auto server = store::postgres::open(
        url, {.max_bytes = options.max_bytes, .max_history_bytes = options.max_history_bytes},
        options);
    server->join(address, "1.0", std::chrono::hours(1));
    return server;
  }

  // A shared store takes changes, and recalls them, only under a claim on the name.
  journal::Epoch claim(std::string_view rig) {
    if (shared == nullptr) return 0;
    const std::scoped_lock lock(claiming);
    if (shared->held_epoch(rig) == 0) shared->claim(rig, /*even_unused=*/true);
    return shared->held_epoch(rig);
  }

  journal::Revision append(std::string_view rig, journal::Revision expected,
                           journal::Change change) {
    change.epoch = claim(rig);
    return store->append(rig, expected, change);
  }

  journal::Revision append(std::string_view rig, const journal::Change& change) {
    return append(rig, store->revision(rig), change);
  }

  std::optional<std::string> recall(std::string_view rig, std::string_view request_id) {
    claim(rig);
    return store->recall(rig, request_id);
  }

  // Returns the hash.
  std::string put(std::string_view bytes, std::string_view earlier = {}) {
    std::string hash = wire::content_hash(bytes);
    store->put_version(hash, bytes, earlier);
    return hash;
  }

  void collect_after_grace() {
    now += options.asset_grace + std::chrono::seconds(1);
    store->collect();
  }

  [[nodiscard]] std::vector<std::string> records(std::string_view rig) const {
    std::vector<std::string> bytes;
    for (const journal::Entry& entry : store->read(rig, 0, SIZE_MAX)) {
      bytes.push_back(entry.bytes);
    }
    return bytes;
  }

  TempDir folder;
  std::optional<Postgres> database;
  std::chrono::system_clock::time_point now{std::chrono::hours(500'000)};
  store::Options options{.collect_every = {}, .clock = [this] { return now; }};
  std::unique_ptr<store::Store> store;
  store::postgres::SharedStore* shared = nullptr;  // The same, if it is in PostgreSQL.
  std::mutex claiming;
};

// For what every store must do.
class EachStore : public StoreTest, public ::testing::WithParamInterface<Engine> {
 protected:
  EachStore() : StoreTest(GetParam()) {}
};

class PostgresTest : public StoreTest {
 protected:
  PostgresTest() : StoreTest(Engine::kPostgres) {}

  // Waits until some statement waits for this, by the names in pg_stat_activity.
  [[nodiscard]] bool some_statement_awaits(const std::string& event) const {
    return wait_until([&] {
      return database->sql(fmt::format("SELECT count(*) > 0 FROM pg_stat_activity "
                                       "WHERE '{}' IN (wait_event, wait_event_type)",
                                       event)) == "t";
    });
  }
};

}  // namespace rigcast::test
