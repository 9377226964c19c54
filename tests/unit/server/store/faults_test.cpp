// Fails each write, sync and truncation of a workload in turn, and cuts the power before each.

#include <gmock/gmock.h>

#include <climits>
#include <functional>

#include "tests/unit/server/store/faulty_disk.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

using Step = std::function<void(store::Store&)>;

const std::string kMesh = patterned_bytes(5000);
const std::string kMeshHash = wire::content_hash(kMesh);
const std::string kSpareHash = wire::content_hash("unused");

// It takes several transactions, so it may fail after the one that changes what can be read.
constexpr std::size_t kCollectionStep = 4;

const std::vector<Step> kWorkload = {
    [](store::Store& s) { s.put_asset(kMeshHash, kMesh); },
    [](store::Store& s) {
      s.append(
          "arm", 0,
          {.record = {"load"}, .snapshot = "one", .assets = Hashes{kMeshHash}, .request_id = "a"});
    },
    [](store::Store& s) { s.put_asset(kSpareHash, "unused"); },
    [](store::Store& s) { s.append("arm", 1, {.record = {"pose"}, .request_id = "b"}); },
    [](store::Store& s) { s.collect(); },
    [](store::Store& s) { s.append("arm", 2, {.snapshot = "three", .keep_from = 3}); },
    [](store::Store& s) { s.append("arm", 3, {.request_id = "c", .deletes = true}); },
};

// Everything that the workload can change.
std::string visible_state(const store::Store& s) {
  std::string text = fmt::format("rigs [{}] at {};", fmt::join(s.rigs(), ","), s.revision("arm"));
  for (const journal::Entry& entry : s.read("arm", 0, SIZE_MAX)) {
    text += fmt::format(" {}={}/{}", entry.revision, entry.bytes,
                        s.snapshot("arm", entry.revision).value_or(journal::Entry{}).bytes);
  }
  for (const char* id : {"a", "b", "c"}) {
    text += s.recall("arm", id) ? fmt::format(" request {}", id) : "";
  }
  for (const std::string& name : {kMeshHash, kSpareHash}) {
    text += s.asset_size(name) ? fmt::format(" {}#{}", name, s.asset(name).size()) : "";
  }
  return text;
}

std::unique_ptr<store::Store> open_impatient(const TempDir& folder) {
  return store::open(folder.path(), {.asset_grace = std::chrono::seconds(-1), .collect_every = {}});
}

// What a server would find if the process were killed now.
std::string state_after_kill(const TempDir& folder) {
  const TempDir copy;
  for (const char* name : {"rigcast.db", "rigcast.db-wal"}) {
    copy.write(name, read_file(folder.path() / name));
  }
  return visible_state(*open_impatient(copy));
}

struct Rehearsal {
  // Before the first step, then after each.
  std::vector<std::string> states;
  int operations = 0;
};

Rehearsal rehearse() {
  const FaultyDisk disk;
  const TempDir folder;
  const auto s = open_impatient(folder);
  Rehearsal rehearsal{.states = {visible_state(*s)}, .operations = -disk.operations()};
  for (const Step& step : kWorkload) {
    step(*s);
    rehearsal.states.push_back(visible_state(*s));
  }
  rehearsal.operations += disk.operations();
  return rehearsal;
}

// Returns whether a step failed.
bool run_with_fault(const Rehearsal& rehearsal, FaultyDisk::Fault fault, int first, int count) {
  FaultyDisk disk;
  const TempDir folder;
  auto s = open_impatient(folder);
  disk.fail(fault, disk.operations() + first, count);
  bool failed = false;
  for (std::size_t i = 0; i < kWorkload.size(); ++i) {
    if (const auto code = failure_of([&] { kWorkload[i](*s); })) {
      failed = true;
      EXPECT_EQ(*code, fault == FaultyDisk::Fault::kFull ? ErrorCode::kResourceExhausted
                                                         : ErrorCode::kUnavailable);
      const std::string state = visible_state(*s);
      const std::size_t latest = i == kCollectionStep ? i + 1 : i;
      EXPECT_THAT(state, ::testing::AnyOf(rehearsal.states[i], rehearsal.states[latest]));
      disk.mend();
      // A device that takes no write at all cannot be told to forget one that it failed to sync.
      if (count == 1) {
        EXPECT_EQ(state_after_kill(folder), state);
      }
      kWorkload[i](*s);
    }
    EXPECT_EQ(visible_state(*s), rehearsal.states[i + 1]);
  }
  disk.mend();
  s.reset();
  EXPECT_EQ(visible_state(*open_impatient(folder)), rehearsal.states.back());
  return failed;
}

void fail_each_operation(FaultyDisk::Fault fault, int count) {
  const Rehearsal rehearsal = rehearse();
  ASSERT_GT(rehearsal.operations, 50);
  for (int first = 0; first < rehearsal.operations && !::testing::Test::HasFailure(); ++first) {
    SCOPED_TRACE(fmt::format("operation {} of {}", first, rehearsal.operations));
    EXPECT_TRUE(run_with_fault(rehearsal, fault, first, count));
  }
}

TEST(StorageFaults, AnyOneFailedOperationChangesNothing) {
  fail_each_operation(FaultyDisk::Fault::kBroken, 1);
}

TEST(StorageFaults, ADiskThatFillsAtAnyPointFailsTheWriteAndReadsGoOn) {
  fail_each_operation(FaultyDisk::Fault::kFull, INT_MAX);
}

TEST(StorageFaults, APowerCutAtAnyPointLosesNothingAcknowledged) {
  const Rehearsal rehearsal = rehearse();
  std::vector<std::pair<std::unique_ptr<TempDir>, std::size_t>> cuts;
  {
    FaultyDisk disk;
    const TempDir folder;
    std::size_t acknowledged = 0;
    disk.before_operation = [&] {
      cuts.emplace_back(std::make_unique<TempDir>(), acknowledged);
      disk.save_synced(cuts.back().first->path());
    };
    const auto s = open_impatient(folder);
    for (const Step& step : kWorkload) {
      step(*s);
      ++acknowledged;
    }
  }
  ASSERT_EQ(cuts.back().second, kWorkload.size());
  const FaultyDisk without_real_syncs;
  for (const auto& [folder, acknowledged] : cuts) {
    const std::size_t under_way = std::min(acknowledged + 1, kWorkload.size());
    EXPECT_THAT(visible_state(*open_impatient(*folder)),
                ::testing::AnyOf(rehearsal.states[acknowledged], rehearsal.states[under_way]));
  }
}

// All that the released fixture holds.
std::string state_of_sampler(const TempDir& folder) {
  const auto s = store::open(folder.path(), {.collect_every = {}});
  std::string text = fmt::format("{} {} {}", fmt::join(s->rigs(), ","), s->revision("gone"),
                                 s->snapshot("sampler", kAnyRevision)->bytes);
  for (const journal::Entry& entry : s->read("sampler", 0, SIZE_MAX)) text += entry.bytes;
  for (const std::string& hash : s->assets("sampler")) text += s->asset(hash);
  EXPECT_THAT(s->verify([] {}).damage, ::testing::IsEmpty());
  return text;
}

TEST(StorageFaults, AKillOrAFullDiskAtAnyPointOfAMigrationLosesNothing) {
  const std::string released = read_file(source_dir() / "tests/fixtures/0.1/data/rigcast.db");
  FaultyDisk disk;
  std::vector<std::unique_ptr<TempDir>> kills;
  const TempDir folder;
  folder.write(store::kDatabaseFile, released);
  disk.before_operation = [&] {
    std::filesystem::copy(folder.path(), kills.emplace_back(std::make_unique<TempDir>())->path());
  };
  const std::string whole = state_of_sampler(folder);
  disk.before_operation = nullptr;
  ASSERT_GT(kills.size(), 50);
  for (std::size_t i = 0; i < kills.size(); ++i) {
    EXPECT_TRUE(state_of_sampler(*kills[i]) == whole) << "killed at " << i;
    const TempDir filling;
    filling.write(store::kDatabaseFile, released);
    disk.fail(FaultyDisk::Fault::kFull, disk.operations() + static_cast<int>(i), INT_MAX);
    EXPECT_THAT(failure_of([&] { store::open(filling.path()); }),
                ::testing::AnyOf(std::nullopt, ErrorCode::kResourceExhausted));
    disk.mend();
    EXPECT_TRUE(state_of_sampler(filling) == whole) << "full at " << i;
  }
}

TEST(StorageFaults, WhatAFailedUploadLeavesIsCollected) {
  FaultyDisk disk;
  const TempDir folder;
  const auto s = store::open(folder.path(), {.collect_every = {}});
  const std::string mesh = patterned_bytes(3 * kMebibyte);
  const std::string hash = wire::content_hash(mesh);
  // A megabyte is 256 pages, of two writes each.
  disk.fail(FaultyDisk::Fault::kFull, disk.operations() + 800, INT_MAX);
  EXPECT_EQ(failure_of([&] { s->put_asset(hash, mesh); }), ErrorCode::kResourceExhausted);
  disk.mend();
  EXPECT_FALSE(s->asset_size(hash));
  EXPECT_GT(s->usage().bytes, kMebibyte);
  s->collect();
  EXPECT_LT(s->usage().bytes, kMebibyte / 4);
}

}  // namespace
}  // namespace rigcast::test
