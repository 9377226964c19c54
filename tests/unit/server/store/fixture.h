#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "common/base/error.h"
#include "common/wire/assets.h"
#include "server/store/sqlite/store.h"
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

// A store with a clock that only the test moves, and no collection but what the test asks for.
class StoreTest : public ::testing::Test {
 protected:
  StoreTest() { reopen(); }

  void reopen() {
    store.reset();
    store = store::open(folder.path(), options);
  }

  journal::Revision append(std::string_view rig, const journal::Change& change) {
    return store->append(rig, store->revision(rig), change);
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
  std::chrono::system_clock::time_point now{std::chrono::hours(500'000)};
  store::Options options{.collect_every = {}, .clock = [this] { return now; }};
  std::unique_ptr<store::Store> store;
};

}  // namespace rigcast::test
