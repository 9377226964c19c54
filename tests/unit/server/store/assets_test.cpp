#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

using Assets = EachStore;

TEST_P(Assets, ComeBackWholeAtEverySizeAroundAChunk) {
  for (const std::size_t size : {0UL, 1UL, kMebibyte, kMebibyte + 1, 2 * kMebibyte}) {
    const std::string bytes = patterned_bytes(size);
    const std::string hash = put(bytes);
    EXPECT_EQ(store->asset_size(hash), size);
    EXPECT_TRUE(store->asset(hash) == bytes) << size;
    store->read_asset(hash, [](std::string_view chunk) { EXPECT_LE(chunk.size(), kMebibyte); });
  }
  EXPECT_EQ(failure_of([&] { (void)store->asset("other"); }), ErrorCode::kNotFound);
}

TEST_P(Assets, AChangeCannotNameOneThatIsMissing) {
  EXPECT_EQ(failure_of([&] { append("arm", {.assets = Hashes{"mesh"}}); }), ErrorCode::kNotFound);
  EXPECT_EQ(store->revision("arm"), 0);
}

TEST_P(Assets, AnUnusedOneLastsForTheGraceTimeSinceItWasLastPut) {
  const std::string mesh = put("bytes");
  now += options.asset_grace;
  put("bytes");
  now += options.asset_grace;
  store->collect();
  EXPECT_TRUE(store->asset_size(mesh));
  now += std::chrono::seconds(1);
  store->collect();
  EXPECT_FALSE(store->asset_size(mesh));
}

TEST_P(Assets, LastUntilTheLastChangeThatNeedsThemGoes) {
  const std::string shared = put("s");
  const std::string own = put("o");
  append("arm", {.snapshot = "", .assets = Hashes{own, shared}});
  append("leg", {.snapshot = "", .assets = Hashes{shared}});
  // Undoing this one would bring them back.
  append("arm", {.assets = Hashes{}, .keep_from = 2});
  collect_after_grace();
  EXPECT_EQ(store->asset(own), "o");

  append("arm", {.keep_from = 3});
  collect_after_grace();
  EXPECT_FALSE(store->asset_size(own));
  EXPECT_EQ(store->asset(shared), "s");

  append("leg", {.deletes = true});
  collect_after_grace();
  EXPECT_FALSE(store->asset_size(shared));
}

TEST_P(Assets, MoreThanOneStepOfThemAndOfHistoryIsCollectedAtOnce) {
  const std::uint64_t empty_bytes = store->usage().bytes;
  Hashes meshes(300);
  for (unsigned i = 0; i < meshes.size(); ++i) {
    meshes[i] = put(random_bytes(2'000, i));
    append("arm", {.record = patterned_bytes(2'000),
                   .assets = Hashes{meshes[i]},
                   .request_id = meshes[i],
                   .result = patterned_bytes(2'000)});
  }
  append("arm", {.deletes = true});
  now += store::kRequestMemory;
  collect_after_grace();
  for (const std::string& mesh : meshes) ASSERT_FALSE(store->asset_size(mesh));
  EXPECT_LE(store->usage().bytes, empty_bytes);
}

TEST_P(Assets, AreCollectedUnasked) {
  const std::string mesh = put("bytes");
  now += 2 * options.asset_grace;
  options.collect_every = std::chrono::seconds(1);
  reopen();
  for (int i = 0; i < 3000 && store->asset_size(mesh); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_FALSE(store->asset_size(mesh));
}

TEST_P(Assets, RacingPutsAndCollectionLeaveOneWholeCopy) {
  const std::string bytes = patterned_bytes(5 * kMebibyte);
  auto first = std::async(std::launch::async, [&] { return put(bytes); });
  auto second = std::async(std::launch::async, [&] { return put(bytes); });
  while (second.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    store->collect();
  }
  first.get();
  store->collect();
  EXPECT_TRUE(store->asset(second.get()) == bytes);
  EXPECT_LT(store->usage().bytes, 6 * kMebibyte);
}

TEST_P(Assets, AreRefusedWhileThereIsStillRoomForPoses) {
  options.max_bytes = 2 * kMebibyte;
  reopen();
  std::optional<ErrorCode> failure;
  for (unsigned i = 0; i < 200 && !failure; ++i) {
    failure = failure_of([&] { put(random_bytes(20'000, i)); });
  }
  EXPECT_EQ(failure, ErrorCode::kResourceExhausted);
  EXPECT_NO_THROW(put(random_bytes(20'000, 0)));
  EXPECT_EQ(append("arm", {.record = patterned_bytes(40'000)}), 1);
}

TEST_P(Assets, AtTheLimitDeletingARigFreesItsRoomAndThatOfItsFilesAtOnce) {
  options.max_bytes = 3 * kMebibyte;
  reopen();
  const auto load = [&](const std::string& rig, unsigned seed) {
    const std::string file = put(random_bytes(kMebibyte, seed));
    append(rig, {.assets = Hashes{put(random_bytes(kMebibyte, seed + 1))}});
    EXPECT_TRUE(store->asset_size(file));
  };
  load("arm", 10);
  EXPECT_EQ(failure_of([&] { load("leg", 20); }), ErrorCode::kResourceExhausted);
  append("arm", {.deletes = true});
  EXPECT_NO_THROW(load("leg", 20));
}

TEST_P(Assets, VersionsTakeRoomForWhatChangedAndOutliveTheirForebears) {
  std::mt19937 random(5);
  std::string bytes = random_bytes(200'000, 1);
  Hashes versions{put(bytes)};
  const std::uint64_t first_bytes = store->usage().bytes;
  for (unsigned i = 1; i <= 300; ++i) {
    bytes.insert(random() % bytes.size(), random_bytes(100, i + 1));
    versions.push_back(put(bytes, versions.back()));
  }
  EXPECT_LT(store->usage().bytes - first_bytes, 300 * 1'000);
  for (std::size_t i = 0; i < versions.size(); i += 15) {
    EXPECT_EQ(store->asset(versions[i]).size(), 200'000 + 100 * i);
  }
  append("arm", {.assets = Hashes{versions.back()}});
  collect_after_grace();
  EXPECT_FALSE(store->asset_size(versions[255]));
  EXPECT_TRUE(store->asset(versions.back()) == bytes);
  append("arm", {.deletes = true});
  collect_after_grace();
  EXPECT_FALSE(store->asset_size(versions.front()));
}

INSTANTIATE_TEST_SUITE_P(Stores, Assets, ::testing::Values(Engine::kSqlite, Engine::kPostgres));

}  // namespace
}  // namespace rigcast::test
