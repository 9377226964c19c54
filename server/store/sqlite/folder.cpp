#include "server/store/sqlite/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::store {
namespace {

// A new folder survives a power cut only once its parent has been synced.
void create_durably(const std::filesystem::path& folder) {
  std::filesystem::path parent;
  for (const auto& step : folder) {
    const std::filesystem::path child = parent / step;
    if (::mkdir(child.c_str(), 0700) == 0) {
      const int descriptor = ::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      if (descriptor >= 0) {
        ::fsync(descriptor);
        ::close(descriptor);
      }
    } else if (errno != EEXIST) {
      fail(ErrorCode::kFailedPrecondition, "it cannot be created: {}",
           std::generic_category().message(errno));
    }
    parent = child;
  }
}

}  // namespace

Folder::Folder(const std::filesystem::path& path) : path_(std::filesystem::absolute(path)) {
  create_durably(path_);
  lock_ = ::open((path_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock_ < 0) {
    fail(ErrorCode::kFailedPrecondition, "it cannot be written to: {}",
         std::generic_category().message(errno));
  }
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0) {
    const int cause = errno;
    ::close(lock_);
    if (cause == EWOULDBLOCK) {
      fail(ErrorCode::kFailedPrecondition,
           "it is in use by another server; stop that one, or give another folder with --data");
    }
    fail(ErrorCode::kFailedPrecondition, "it cannot be locked: {}",
         std::generic_category().message(cause));
  }
}

Folder::~Folder() { ::close(lock_); }

}  // namespace rigcast::store
