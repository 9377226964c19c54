#include <gmock/gmock.h>

#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

class DamagedDatabase : public PostgresTest {
 protected:
  DamagedDatabase() {
    append("arm", {.record = "1", .snapshot = "1", .assets = Hashes{hash}});
    append("arm", {.record = "2", .request_id = "r", .result = "answer"});
    append("arm", {.record = "3", .snapshot = "3"});
  }

  static std::vector<std::string> damage_in(store::Store& any) {
    const journal::Verdict verdict = any.verify([] {});
    std::vector<std::string> found(verdict.damage.size());
    std::ranges::transform(verdict.damage, found.begin(), journal::describe);
    return found;
  }

  const std::string mesh = patterned_bytes(kMebibyte + 5);
  const std::string hash = put(mesh);
};

TEST_F(DamagedDatabase, ARecordIsRefusedUntilAChangeGivesItUp) {
  database->sql("UPDATE rigcast.entries SET bytes = 'x' WHERE revision = 2");
  EXPECT_REFUSED(join(database->url())->read("arm", 1, 3), "the record of revision 2 is damaged");
  // The owner learns of what another server found.
  append("arm", {.record = "4"});
  EXPECT_TRUE(store->head("arm").needs_snapshot);
  append("arm", {.record = "5", .snapshot = "5", .mends = true});
  EXPECT_FALSE(store->head("arm").needs_snapshot);
  EXPECT_THAT(records("arm"), ::testing::ElementsAre("1", "", "3", "4", "5"));
  EXPECT_THAT(damage_in(*store), ::testing::IsEmpty());
}

TEST_F(DamagedDatabase, ASnapshotIsPassedOverAndWhatStandsInForItIsKept) {
  database->sql("UPDATE rigcast.entries SET bytes = 'x' WHERE kind = 1 AND revision = 3");
  append("arm", {.record = "4", .keep_from = 4});
  store->collect();
  EXPECT_EQ(store->snapshot("arm", kAnyRevision)->revision, 1);
  EXPECT_THAT(records("arm"), ::testing::SizeIs(4));
  EXPECT_EQ(store->usage().damage, 1);
}

TEST_F(DamagedDatabase, AnAssetIsNeverSentAndPuttingItAgainMendsIt) {
  const std::uint64_t bytes = store->usage().bytes;
  for (const char* harm :
       {"UPDATE rigcast.chunks SET bytes = 'other' WHERE start > 0",
        "DELETE FROM rigcast.chunks WHERE start = 0", "UPDATE rigcast.assets SET size = 4"}) {
    database->sql(harm);
    EXPECT_REFUSED(store->read_asset(hash, [](std::string_view) { ADD_FAILURE(); }), "is damaged");
    put(mesh);
    store->collect();
    EXPECT_TRUE(store->asset(hash) == mesh);
    EXPECT_EQ(store->usage().bytes, bytes);
  }
}

TEST_F(DamagedDatabase, IsListedByVerifyAndStaysDamagedInABackup) {
  database->sql(
      "DELETE FROM rigcast.entries WHERE revision = 2; UPDATE rigcast.requests SET result = '';"
      "UPDATE rigcast.entries SET bytes = '' WHERE kind = 1 AND revision = 3;"
      "UPDATE rigcast.chunks SET bytes = 'other' WHERE start > 0");
  EXPECT_EQ(failure_of([&] { recall("arm", "r"); }), ErrorCode::kDataLoss);
  const std::vector<std::string> found = damage_in(*store);
  EXPECT_THAT(found, ::testing::ElementsAre(::testing::HasSubstr("answer to a request"),
                                            "rig 'arm': the record of revision 2 is damaged",
                                            "rig 'arm': the checkpoint of revision 3 is damaged",
                                            ::testing::HasSubstr(hash)));
  std::string copy;
  EXPECT_REFUSED(
      store->backup([&](std::string_view chunk, std::uint64_t) { copy += chunk; }, [] {}),
      "and so is its copy");
  folder.write(store::kDatabaseFile, copy);
  EXPECT_EQ(damage_in(*store::open(folder.path(), options)), found);
}

}  // namespace
}  // namespace rigcast::test
