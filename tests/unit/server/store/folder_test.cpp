#include <gmock/gmock.h>

#include <iterator>

#include "server/store/sqlite/sqlite.h"
#include "tests/support/errors.h"
#include "tests/unit/server/store/fixture.h"

namespace rigcast::test {
namespace {

class DataFolder : public StoreTest {
 protected:
  void close_and_run(const std::string& sql) {
    store.reset();
    store::Connection(file, store::Connection::Mode::kWrite).script(sql);
  }

  const std::filesystem::path file = folder.path() / store::kDatabaseFile;
};

TEST_F(DataFolder, IsCreatedWithItsParents) {
  const auto deep = folder.path() / "two words" / "é?mode=ro" / "";
  EXPECT_EQ(store::open(deep)->append("arm", 0, {}), 1);
  EXPECT_EQ(store::open(deep)->revision("arm"), 1);
  EXPECT_REFUSED(store::open(file / "below"), "cannot be created");
}

TEST_F(DataFolder, InUseIsRefused) {
  EXPECT_REFUSED(store::open(folder.path()), "in use by another server");
  std::filesystem::remove(folder.path() / "lock");
  EXPECT_REFUSED(store::open(folder.path()), "in use by another server");
  EXPECT_EQ(append("arm", {}), 1);
}

TEST_F(DataFolder, CutToNothingIsRefused) {
  append("arm", {});
  store.reset();
  const std::uintmax_t size = std::filesystem::file_size(file);
  std::filesystem::resize_file(file, size / 2);
  EXPECT_EQ(failure_of([&] { reopen(); }), ErrorCode::kDataLoss);
  std::filesystem::resize_file(file, 0);
  EXPECT_REFUSED(reopen(), "cut to nothing");
}

TEST_F(DataFolder, ThatIsReadOnlyIsRefused) {
  store.reset();
  // Permissions do not bind root, but SQLite will not write a file whose header says not to.
  std::string bytes = read_file(file);
  bytes[18] = 3;
  folder.write(store::kDatabaseFile, bytes);
  EXPECT_REFUSED(reopen(), "read-only");
}

TEST_F(DataFolder, WhoseLogHasLostAcknowledgedChangesIsRefused) {
  reopen();
  for (const char* text : {"first", "second", "third"}) append("arm", {.record = text});
  const TempDir killed;
  std::filesystem::copy(folder.path(), killed.path());
  std::string log = read_file(killed.path() / "rigcast.db-wal");
  log[log.find("second")] ^= 1;
  killed.write("rigcast.db-wal", log);
  EXPECT_REFUSED(store::open(killed.path()), "the last 2 acknowledged changes are missing");
  EXPECT_TRUE(read_file(killed.path() / "rigcast.db-wal") == log);
  std::filesystem::remove(killed.path() / "acknowledged");
  EXPECT_EQ(store::open(killed.path())->revision("arm"), 1);
}

TEST_F(DataFolder, FromANewerVersionIsRefusedAndLeftAlone) {
  close_and_run("PRAGMA user_version = 1000");
  const std::string before = read_file(file);
  EXPECT_REFUSED(reopen(), "a newer version of rigcast");
  EXPECT_TRUE(read_file(file) == before);
}

TEST_F(DataFolder, OfAnotherProgramIsRefused) {
  close_and_run("PRAGMA application_id = 0; PRAGMA user_version = 0");
  EXPECT_REFUSED(reopen(), "not made by rigcast");
  folder.write(store::kDatabaseFile, patterned_bytes(9000));
  EXPECT_REFUSED(reopen(), "damaged");
}

TEST_F(DataFolder, CollectionShrinksTheFile) {
  put(patterned_bytes(6 * kMebibyte));
  reopen();
  EXPECT_GT(std::filesystem::file_size(file), 6 * kMebibyte);
  collect_after_grace();
  reopen();
  EXPECT_LT(std::filesystem::file_size(file), 2 * kMebibyte);
}

TEST_F(DataFolder, ACancelledBackupLeavesNothing) {
  for (int i = 0; i < 100; ++i) {
    append("arm", {});
  }
  const auto count_files = [&] {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  };
  const auto before = count_files();
  const auto ignore = [](std::string_view, std::uint64_t) {};
  EXPECT_REFUSED(store->backup(ignore, [] { refuse("stop"); }), "stop");
  EXPECT_EQ(count_files(), before);
  EXPECT_NO_THROW(store->backup(ignore, [] {}));
}

}  // namespace
}  // namespace rigcast::test
