#include "server/access/locked_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::access {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& file, int cause) {
  fail(ErrorCode::kFailedPrecondition, "cannot write '{}': {}", file.native(),
       std::generic_category().message(cause));
}

// Root may revoke a token without locking the server's own user out of the file.
bool copy_ownership(const std::filesystem::path& from, int to) {
  struct stat old {};
  return ::stat(from.c_str(), &old) != 0 ||
         (::fchown(to, old.st_uid, old.st_gid) == 0 && ::fchmod(to, old.st_mode & 0777) == 0);
}

bool sync_folder_of(const std::filesystem::path& file) {
  const int folder = ::open(std::filesystem::absolute(file).parent_path().c_str(),
                            O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return false;
  const bool synced = ::fsync(folder) == 0;
  ::close(folder);
  return synced;
}

}  // namespace

LockedFile::LockedFile(const std::filesystem::path& file)
    : file_(std::filesystem::weakly_canonical(std::filesystem::absolute(file))),
      folder_(::open(file_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (folder_ < 0 || ::flock(folder_, LOCK_EX) != 0) {
    const int cause = errno;
    ::close(folder_);
    fail_to_write(file_, cause);
  }
}

LockedFile::~LockedFile() { ::close(folder_); }

bool LockedFile::exists() const { return std::filesystem::exists(file_); }

void LockedFile::replace(std::string_view content) const { replace_file(file_, content); }

void replace_file(const std::filesystem::path& file, std::string_view content) {
  std::string draft = file.native() + ".XXXXXX";
  const int out = ::mkostemp(draft.data(), O_CLOEXEC);
  if (out < 0) {
    fail_to_write(file, errno);
  }
  errno = ENOSPC;  // What a short write means, though it sets nothing.
  const bool done = ::write(out, content.data(), content.size()) == std::ssize(content) &&
                    copy_ownership(file, out) && ::fsync(out) == 0 &&
                    std::rename(draft.c_str(), file.c_str()) == 0 && sync_folder_of(file);
  const int cause = errno;
  ::close(out);
  if (!done) {
    ::unlink(draft.c_str());
    fail_to_write(file, cause);
  }
}

}  // namespace rigcast::access
