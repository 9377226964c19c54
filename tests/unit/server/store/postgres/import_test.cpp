#include <gmock/gmock.h>

#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

using store::postgres::copy_folder;

// All that can be read of the rigs that exist.
std::string contents_of(const store::Store& any) {
  std::string text;
  for (const std::string& rig : any.rigs()) {
    const journal::Head head = any.head(rig);
    text += fmt::format("{} {} {} {}", rig, head.revision, head.oldest, head.summary);
    for (const journal::Entry& entry : any.read(rig, 0, SIZE_MAX)) {
      text += entry.bytes + any.snapshot(rig, entry.revision).value_or(journal::Entry()).bytes;
    }
    Hashes hashes = any.assets(rig);
    std::ranges::sort(hashes);
    for (const std::string& hash : hashes) text += any.asset(hash);
  }
  return text;
}

class Import : public PostgresTest {
 protected:
  Import() {
    const std::string first = random_bytes(200'000, 1);
    const Hashes hashes{wire::content_hash(first), wire::content_hash(first + "more")};
    source->put_asset(hashes[0], first);
    source->put_version(hashes[1], first + "more", hashes[0]);
    source->append("arm", 0, {.record = "1", .snapshot = "1", .assets = Hashes{hashes[0]}});
    source->append("arm", 1, {.record = "2", .assets = Hashes{hashes[1]}, .summary = "an arm"});
    source->append("leg", 0, {.record = "1", .request_id = "r", .result = "loaded"});
    source->append("gone", 0, {});
    source->append("gone", 1, {.deletes = true});
  }

  std::unique_ptr<store::Store> source = store::open(folder.path(), options);
};

TEST_F(Import, CopiesHistoryRequestsPatchesAndShares) {
  const std::string expected = contents_of(*source);
  EXPECT_REFUSED(copy_folder(folder.path(), database->url()), "in use by another server");
  source.reset();
  folder.write("shares", "# shares\nfrom the folder");
  ASSERT_TRUE(shared->put_document(journal::kSharesDocument, "# shares\nalready there\n", 0));

  EXPECT_THAT(copy_folder(folder.path(), database->url()),
              ::testing::FieldsAre(::testing::IsEmpty(), 2, 3, 2));
  collect_after_grace();
  EXPECT_TRUE(contents_of(*store) == expected);
  EXPECT_LT(store->usage().bytes, 210'000);
  EXPECT_EQ(recall("leg", "r"), "loaded");
  EXPECT_EQ(append("gone", {}), 3);
  EXPECT_EQ(shared->documents({})[journal::kSharesDocument].text,
            "# shares\nalready there\nfrom the folder\n");
}

TEST_F(Import, CopiesNoRigUnlessItCanCopyAll) {
  source.reset();
  const auto expect_refusal = [&](const std::string& words) {
    EXPECT_REFUSED(copy_folder(folder.path(), database->url()), words);
    EXPECT_EQ(store->revision("leg"), 0);
  };
  claim("arm");
  expect_refusal("a running server holds the name 'arm'");
  shared->release("arm");
  store::postgres::open(database->url(), {.max_rigs = 1}, options);
  expect_refusal("limit of 1 rigs");
  append("arm", {});
  expect_refusal("already has a rig named 'arm'");
  append("arm", {.deletes = true});
  expect_refusal("whose revisions would go back");
  EXPECT_REFUSED(copy_folder(folder.path() / "absent", database->url()), "has no rigcast.db");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "absent"));
}

TEST_F(Import, TakesTheNameOfADeletedRigThatItIsAheadOf) {
  source->append("arm", 2, {.record = "3"});
  const std::string expected = contents_of(*source);
  source.reset();
  append("arm", {.record = "of another arm"});
  append("arm", {.deletes = true});
  shared->release("arm");
  copy_folder(folder.path(), database->url());
  EXPECT_TRUE(contents_of(*store) == expected);
}

class ImportOfARelease : public PostgresTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(ImportOfARelease, GivesWhatTheFolderHoldsAndLeavesItAsItWas) {
  const std::string released =
      read_file(source_dir() / "tests/fixtures" / GetParam() / store::kDatabaseFile);
  const std::filesystem::path file = folder.write(store::kDatabaseFile, released);
  EXPECT_EQ(copy_folder(folder.path(), database->url()).rigs, 1);
  EXPECT_TRUE(read_file(file) == released);
  EXPECT_THAT(store->verify([] {}).damage, ::testing::IsEmpty());
  EXPECT_EQ(store->revision("gone"), 2);
  EXPECT_TRUE(contents_of(*store) == contents_of(*store::open(folder.path(), options)));
}

INSTANTIATE_TEST_SUITE_P(Fixtures, ImportOfARelease, ::testing::Values("0.1/data", "format-2"));

}  // namespace
}  // namespace rigcast::test
