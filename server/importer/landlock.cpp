#include "server/importer/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace rigcast::importer {
namespace {

// A ruleset forbids only the rights that it names, and may name only those that the kernel knows:
// 13 in the first version, and one more in each of the next two.
std::uint64_t all_file_rights(long version) {
  return (std::uint64_t{1} << (12 + std::min(version, 3L))) - 1;
}

}  // namespace

bool forbid_files(const char* readable_folder) {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return false;
  const landlock_ruleset_attr rights{.handled_access_fs = all_file_rights(version)};
  const int ruleset =
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0));
  if (readable_folder != nullptr) {
    const landlock_path_beneath_attr folder{
        .allowed_access = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
        .parent_fd = open(readable_folder, O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &folder, 0);
    close(folder.parent_fd);
  }
  const bool forbidden = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                         syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
  close(ruleset);
  return forbidden;
}

}  // namespace rigcast::importer
