#include "common/files/staged_files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <iterator>

#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::files {
namespace {

TEST(StagedFiles, NothingStaysWithoutACommit) {
  const test::TempDir dir;
  const auto old = dir.write("old.txt", "old");
  {
    StagedFiles staged;
    staged.add(dir.path() / "folder/new.txt", "new");
    staged.add(old, "replaced");
    EXPECT_REFUSED(staged.add(dir.path() / "folder", "x"), "not a regular file");
  }
  EXPECT_EQ(test::read_file(old), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
}

TEST(StagedFiles, ACommitKeepsLinksAndPermissions) {
  const test::TempDir dir;
  const auto real = dir.write("real.txt", "old");
  constexpr auto kPrivate =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(real, kPrivate);
  std::filesystem::create_symlink(real, dir.path() / "link.txt");
  StagedFiles staged;
  staged.add(dir.path() / "link.txt", "new");
  staged.commit();
  EXPECT_EQ(test::read_file(real), "new");
  EXPECT_EQ(std::filesystem::status(real).permissions(), kPrivate);
  EXPECT_TRUE(std::filesystem::is_symlink(dir.path() / "link.txt"));
}

}  // namespace
}  // namespace rigcast::files
