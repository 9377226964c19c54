#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Journal = EachStore;

TEST_P(Journal, ReadsBackWhatWasAppendedAfterReopening) {
  EXPECT_EQ(append("arm", 0, {.record = {"a"}}), 1);
  EXPECT_EQ(append("arm", 1, {.record = {""}}), 2);
  EXPECT_EQ(append("arm", 2, {.record = {std::string("c\0c", 3)}}), 3);
  reopen();
  EXPECT_EQ(store->revision("arm"), 3);
  EXPECT_THAT(records("arm"), ElementsAre("a", "", std::string("c\0c", 3)));
  const auto page = store->read("arm", 2, 1);
  ASSERT_EQ(page.size(), 1);
  EXPECT_EQ(page[0].revision, 2);
  EXPECT_THAT(store->read("leg", 0, 10), IsEmpty());
}

TEST_P(Journal, RefusesAnAppendAtAnotherRevision) {
  append("arm", {.record = {"a"}});
  for (const journal::Revision wrong : {0, 2}) {
    EXPECT_EQ(failure_of([&] { append("arm", wrong, {.request_id = "r"}); }), ErrorCode::kAborted);
  }
  EXPECT_THAT(records("arm"), ElementsAre("a"));
  EXPECT_EQ(recall("arm", "r"), std::nullopt);
}

TEST_P(Journal, GivesEachRevisionToOneOfSeveralRacingWriters) {
  constexpr int kRevisions = 30;
  std::atomic<int> wins = 0;
  std::vector<std::jthread> writers(4);
  for (std::jthread& writer : writers) {
    writer = std::jthread([&] {
      for (int expected = 0; expected < kRevisions; ++expected) {
        // In a shared store each loser ends the claim, and so may fence the others.
        std::optional<ErrorCode> failure;
        do {
          failure = failure_of([&] { append("arm", expected, {}); });
        } while (shared != nullptr && failure == ErrorCode::kUnavailable);
        wins += failure ? 0 : 1;
      }
    });
  }
  writers.clear();
  EXPECT_EQ(wins, kRevisions);
  EXPECT_EQ(store->revision("arm"), kRevisions);
}

TEST_P(Journal, TakesAnyNameAsPlainBytes) {
  const std::vector<std::string> names = {"'; DROP TABLE rigs; --", "1",   "1.0", "ARM", "arm",
                                          std::string("arm\0x", 5), "\xff"};
  for (const std::string& name : names) {
    append(name, 0, {.record = {name}});
    EXPECT_THAT(records(name), ElementsAre(name));
  }
  EXPECT_EQ(store->rigs(), names);
}

TEST_P(Journal, RevisionsGoOnAfterDeletion) {
  append("arm", {.record = {"old"}, .snapshot = "old"});
  EXPECT_EQ(append("arm", {.request_id = "delete", .result = "gone", .deletes = true}), 2);
  reopen();
  EXPECT_THAT(store->rigs(), IsEmpty());
  EXPECT_FALSE(store->snapshot("arm", kAnyRevision));
  EXPECT_EQ(recall("arm", "delete"), "gone");
  EXPECT_EQ(append("arm", {.record = {"new"}}), 3);
  EXPECT_THAT(records("arm"), ElementsAre("new"));
  EXPECT_THAT(store->rigs(), ElementsAre("arm"));
}

TEST_P(Journal, TrimmingKeepsWhatRebuildsTheOldestWantedRevision) {
  append("leg", {.record = {"other"}});
  for (const char* text : {"1", "2", "3", "4", "5"}) {
    const bool odd = text[0] % 2 == 1;
    append("arm",
           {.record = {text}, .snapshot = odd ? std::optional<std::string>(text) : std::nullopt});
  }
  append("arm", {.record = {"6"}, .keep_from = 4});
  EXPECT_THAT(records("arm"), ElementsAre("3", "4", "5", "6"));
  EXPECT_FALSE(store->snapshot("arm", 2));
  EXPECT_EQ(store->snapshot("arm", 4)->bytes, "3");
  EXPECT_EQ(store->snapshot("arm", kAnyRevision)->revision, 5);
  append("leg", {.record = {"no snapshot"}, .keep_from = 2});
  EXPECT_THAT(records("leg"), ElementsAre("other", "no snapshot"));
}

TEST_P(Journal, RemembersARequestForADay) {
  append("arm", {.request_id = "r", .result = "first"});
  now += std::chrono::hours(24);
  store->collect();
  reopen();
  EXPECT_EQ(recall("arm", "r"), "first");
  EXPECT_EQ(recall("leg", "r"), std::nullopt);
  now += std::chrono::seconds(1);
  EXPECT_EQ(recall("arm", "r"), std::nullopt);
  append("arm", {.request_id = "r", .result = "second"});
  EXPECT_EQ(recall("arm", "r"), "second");
}

TEST_P(Journal, SizeStaysFlatAsHistoryGrows) {
  const std::string bytes = patterned_bytes(8000);
  const auto run_for_a_while = [&] {
    for (int i = 0; i < 40; ++i) {
      const journal::Revision last = store->revision("arm");
      now += std::chrono::hours(3);
      append("arm", {.record = {bytes},
                     .snapshot = bytes,
                     .request_id = std::to_string(last),
                     .result = bytes,
                     .keep_from = last > 5 ? last - 5 : 0});
    }
    store->collect();
    return store->usage().bytes;
  };
  const std::uint64_t early = run_for_a_while();
  run_for_a_while();
  EXPECT_LE(run_for_a_while(), early + 4 * bytes.size());
}

TEST_P(Journal, HistoryIsBoundedByBytesAndKeepsItsLastChange) {
  options.max_history_bytes = 250'000;
  reopen();
  Hashes meshes;
  for (unsigned i = 0; i < 6; ++i) {
    meshes.push_back(put(random_bytes(100'000, i)));
    append("arm", {.snapshot = "", .assets = Hashes{meshes.back()}});
  }
  // Revisions 5 and 6 each keep the mesh that they replaced, and revision 4 would pass the bound.
  EXPECT_EQ(store->head("arm").oldest, 5);
  collect_after_grace();
  EXPECT_FALSE(store->asset_size(meshes[2]));
  EXPECT_TRUE(store->asset_size(meshes[3]));
  append("arm", {.record = random_bytes(300'000, 9)});
  EXPECT_EQ(store->head("arm").oldest, 7);
  EXPECT_THAT(records("arm"), ::testing::SizeIs(2));
}

TEST_P(Journal, DeletingARigLeavesItsHistoryToTheCollectorsShortSteps) {
  for (int i = 0; i < 12; ++i) append("arm", {.record = patterned_bytes(kMebibyte)});
  append("arm", {.deletes = true});
  EXPECT_THAT(records("arm"), IsEmpty());
  const store::Usage before = store->usage();
  EXPECT_GT(before.bytes, 12 * kMebibyte);
  store->collect();
  EXPECT_LT(store->usage().bytes, kMebibyte);
  EXPECT_GE(store->usage().commits - before.commits, 12);
}

TEST_P(Journal, ShortOfRoomADeletedRigsRequestsGoButForItsLast) {
  options.max_bytes = kMebibyte;
  reopen();
  const journal::Change large{.record = {patterned_bytes(600'000)}};
  append("arm", {.request_id = "pose", .result = large.record});
  append("arm", {.request_id = "delete", .deletes = true});
  EXPECT_EQ(append("leg", large), 1);
  EXPECT_TRUE(recall("arm", "delete"));
}

TEST_P(Journal, AtTheLimitOnlyDeletionIsTaken) {
  options.max_bytes = kMebibyte;
  reopen();
  const journal::Change large{.record = {patterned_bytes(600'000)}};
  append("arm", large);
  EXPECT_REFUSED(append("leg", large), "--max-storage");
  EXPECT_EQ(store->revision("leg"), 0);
  options.max_bytes = 1;
  reopen();
  append("arm", {.request_id = "r", .deletes = true});
  options.max_bytes = kMebibyte;
  reopen();
  EXPECT_EQ(append("leg", large), 1);
}

INSTANTIATE_TEST_SUITE_P(Stores, Journal, ::testing::Values(Engine::kSqlite, Engine::kPostgres));

}  // namespace
}  // namespace rigcast::test
