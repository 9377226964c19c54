#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

class Assets : public StoreTest {
 protected:
  void collect_after_grace() {
    now += options.asset_grace + std::chrono::seconds(1);
    store->collect();
  }
};

TEST_F(Assets, ComeBackWholeAtEverySizeAroundAChunk) {
  for (const std::size_t size : {0UL, 1UL, kMebibyte, kMebibyte + 1, 2 * kMebibyte}) {
    const std::string bytes = patterned_bytes(size);
    const std::string hash = std::to_string(size);
    store->put_asset(hash, bytes);
    EXPECT_EQ(store->asset_size(hash), size);
    EXPECT_TRUE(store->asset(hash) == bytes) << size;
    store->read_asset(hash, [](std::string_view chunk) { EXPECT_LE(chunk.size(), kMebibyte); });
  }
  EXPECT_EQ(failure_of([&] { (void)store->asset("other"); }), ErrorCode::kNotFound);
}

TEST_F(Assets, AChangeCannotNameOneThatIsMissing) {
  EXPECT_EQ(failure_of([&] { append("arm", {.record = {"a", {"mesh"}}}); }), ErrorCode::kNotFound);
  EXPECT_EQ(store->revision("arm"), 0);
}

TEST_F(Assets, AnUnusedOneLastsForTheGraceTimeSinceItWasLastPut) {
  store->put_asset("mesh", "bytes");
  now += options.asset_grace;
  store->put_asset("mesh", "bytes");
  now += options.asset_grace;
  store->collect();
  EXPECT_TRUE(store->asset_size("mesh"));
  now += std::chrono::seconds(1);
  store->collect();
  EXPECT_FALSE(store->asset_size("mesh"));
}

TEST_F(Assets, LastUntilTheLastEntryThatNamesThemGoes) {
  store->put_asset("shared", "s");
  store->put_asset("own", "o");
  append("arm", {.record = {"", {"own"}}, .snapshot = {{"", {"own", "shared"}}}});
  append("leg", {.snapshot = {{"", {"shared"}}}});
  collect_after_grace();
  EXPECT_EQ(store->asset("own"), "o");

  append("arm", {.snapshot = {{"bare"}}, .keep_from = 2});
  collect_after_grace();
  EXPECT_FALSE(store->asset_size("own"));
  EXPECT_EQ(store->asset("shared"), "s");

  append("leg", {.deletes = true});
  collect_after_grace();
  EXPECT_FALSE(store->asset_size("shared"));
}

TEST_F(Assets, CollectionShrinksTheFile) {
  store->put_asset("mesh", patterned_bytes(6 * kMebibyte));
  reopen();
  const auto file = folder.path() / store::kDatabaseFile;
  EXPECT_GT(std::filesystem::file_size(file), 6 * kMebibyte);
  collect_after_grace();
  reopen();
  EXPECT_LT(std::filesystem::file_size(file), 2 * kMebibyte);
}

TEST_F(Assets, AreCollectedUnasked) {
  store->put_asset("mesh", "bytes");
  now += 2 * options.asset_grace;
  options.collect_every = std::chrono::seconds(1);
  reopen();
  for (int i = 0; i < 3000 && store->asset_size("mesh"); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_FALSE(store->asset_size("mesh"));
}

TEST_F(Assets, RacingPutsAndCollectionLeaveOneWholeCopy) {
  const std::string bytes = patterned_bytes(5 * kMebibyte);
  const auto put = [&] { store->put_asset("mesh", bytes); };
  auto first = std::async(std::launch::async, put);
  auto second = std::async(std::launch::async, put);
  while (second.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    store->collect();
  }
  first.get();
  second.get();
  store->collect();
  EXPECT_TRUE(store->asset("mesh") == bytes);
  EXPECT_LT(store->usage().bytes, 6 * kMebibyte);
}

TEST_F(Assets, AreRefusedWhileThereIsStillRoomForPoses) {
  options.max_bytes = 2 * kMebibyte;
  reopen();
  const std::string bytes = patterned_bytes(20'000);
  std::optional<ErrorCode> failure;
  for (int i = 0; i < 200 && !failure; ++i) {
    failure = failure_of([&] { store->put_asset(std::to_string(i), bytes); });
  }
  EXPECT_EQ(failure, ErrorCode::kResourceExhausted);
  EXPECT_NO_THROW(store->put_asset("0", bytes));
  EXPECT_EQ(append("arm", {.record = {bytes + bytes}}), 1);
}

}  // namespace
}  // namespace rigcast::test
