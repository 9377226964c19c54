#include <gmock/gmock.h>

#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

class Backup : public EachStore {
 protected:
  std::unique_ptr<store::Store> restore_backup(const TempDir& into) {
    std::string bytes;
    std::uint64_t promised = 0;
    const auto gather = [&](std::string_view chunk, std::uint64_t total_size) {
      bytes += chunk;
      promised = total_size;
    };
    store->backup(gather, [] {});
    EXPECT_EQ(bytes.size(), promised);
    into.write(store::kDatabaseFile, bytes);
    return store::open(into.path(), options);
  }
};

TEST_P(Backup, HoldsEverything) {
  const std::string mesh = patterned_bytes(2 * kMebibyte);
  const std::string hash = put(mesh);
  append(
      "arm",
      {.record = "a", .snapshot = "s", .assets = Hashes{hash}, .request_id = "r", .result = "1"});
  const TempDir other;
  const auto copy = restore_backup(other);
  EXPECT_THAT(copy->verify([] {}).damage, ::testing::IsEmpty());
  now += 2 * options.asset_grace;
  copy->collect();
  EXPECT_TRUE(copy->asset(hash) == mesh);
  EXPECT_EQ(copy->snapshot("arm", 1)->bytes, "s");
  EXPECT_EQ(copy->recall("arm", "r"), "1");
  EXPECT_EQ(copy->append("arm", 1, {}), 2);
}

TEST_P(Backup, IsOfOneMomentThoughWritesGoOn) {
  for (int i = 0; i < 100; ++i) {
    append("arm", {.request_id = std::to_string(i + 1)});
  }
  std::string bytes;
  store->backup([&](std::string_view chunk, std::uint64_t) { bytes += chunk; },
                [&] { append("arm", {.request_id = std::to_string(store->revision("arm") + 1)}); });
  const TempDir other;
  other.write(store::kDatabaseFile, bytes);
  const auto copy = store::open(other.path(), options);
  const journal::Revision revision = copy->revision("arm");
  EXPECT_GE(revision, 100);
  EXPECT_LT(revision, store->revision("arm"));
  EXPECT_EQ(copy->read("arm", 0, SIZE_MAX).size(), revision);
  EXPECT_TRUE(copy->recall("arm", std::to_string(revision)));
  EXPECT_FALSE(copy->recall("arm", std::to_string(revision + 1)));
}

TEST_P(Backup, KeepsPatchesTheBoundsOfHistoryAndTheTraceOfADeletedRig) {
  const std::string first = random_bytes(300'000, 1);
  const Hashes versions{put(first), put(first + "more", wire::content_hash(first))};
  append("gone", {.record = "never read again"});
  append("gone", {.request_id = "delete", .result = "done", .deletes = true});
  // More rows than a page of them, and more bytes.
  for (int i = 1; i <= 300; ++i) {
    append("arm", {.record = random_bytes(i < 10 ? kMebibyte : 10, i),
                   .snapshot = "s",
                   .assets = Hashes{versions[i < 100 ? 0 : 1]},
                   .summary = "of arm",
                   .request_id = std::to_string(i),
                   .keep_from = 3});
  }
  const TempDir other;
  const auto copy = restore_backup(other);
  EXPECT_THAT(copy->rigs(), ::testing::ElementsAre("arm"));
  EXPECT_EQ(copy->revision("gone"), 2);
  EXPECT_EQ(copy->recall("gone", "delete"), "done");
  EXPECT_EQ(copy->recall("arm", "300"), "");
  EXPECT_EQ(copy->head("arm").oldest, 3);
  EXPECT_EQ(copy->head("arm").summary, "of arm");
  EXPECT_EQ(copy->read("arm", 0, SIZE_MAX).size(), 298);
  EXPECT_EQ(copy->assets("arm"), Hashes{versions[1]});
  EXPECT_TRUE(copy->asset(versions[1]) == first + "more");
}

INSTANTIATE_TEST_SUITE_P(Stores, Backup, ::testing::Values(Engine::kSqlite, Engine::kPostgres));

}  // namespace
}  // namespace rigcast::test
