#include "server/store/sqlite/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/base/error.h"
#include "server/logs/logs.h"
#include "server/store/sqlite/store.h"

namespace rigcast::store {
namespace {

constexpr const char* kCounterFile = "acknowledged";
// It exists from before the database is created until that has its tables.
constexpr const char* kCreatingFile = "creating";

// A count and its complement.
using Counter = std::array<std::uint64_t, 2>;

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

int open_in_folder(const std::filesystem::path& path, int flags) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0600);
  if (descriptor < 0) {
    fail(ErrorCode::kFailedPrecondition, "it cannot be written to: {}",
         std::generic_category().message(errno));
  }
  return descriptor;
}

[[noreturn]] void fail_as_in_use() {
  fail(ErrorCode::kFailedPrecondition,
       "it is in use by another server; stop that one, or give another folder with --data");
}

void lock_file(int descriptor) {
  if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) fail_as_in_use();
  fail(ErrorCode::kFailedPrecondition, "it cannot be locked: {}",
       std::generic_category().message(errno));
}

// Not by flock(), which editing a tokens file in the folder would wait for. A folder takes only
// shared locks of this kind, so each server takes one and then looks for another.
void lock_folder(int descriptor) {
  struct flock own {
    .l_type = F_RDLCK, .l_whence = SEEK_SET
  };
  struct flock other {
    .l_type = F_WRLCK, .l_whence = SEEK_SET
  };
  if (::fcntl(descriptor, F_OFD_SETLK, &own) == 0 &&
      ::fcntl(descriptor, F_OFD_GETLK, &other) == 0 && other.l_type != F_UNLCK) {
    fail_as_in_use();
  }
}

}  // namespace

Folder::Folder(const std::filesystem::path& path) : path_(std::filesystem::absolute(path)) {
  create_durably(path_);
  const bool is_new = !std::filesystem::exists(path_ / kDatabaseFile);
  if (is_new && std::filesystem::exists(path_ / "lock")) {
    logs::warning("the data folder has been used, but its database is gone; starting a new one");
  }
  lock_.number = open_in_folder(path_ / "lock", O_RDWR | O_CREAT);
  lock_file(lock_.number);
  // The folder itself is locked too, since the file can be removed.
  folder_.number = open_in_folder(path_, O_RDONLY | O_DIRECTORY);
  lock_folder(folder_.number);

  require_database_not_cut(path_);
  if (is_new) {
    ::close(open_in_folder(path_ / kCreatingFile, O_WRONLY | O_CREAT));
    ::fsync(folder_.number);
  }
}

Folder::~Folder() {
  // Without a log the database is whole by itself, and may be replaced with a backup.
  std::error_code ignored;
  if (counter_.number >= 0 &&
      !std::filesystem::exists(path_ / fmt::format("{}-wal", kDatabaseFile), ignored)) {
    std::filesystem::remove(path_ / kCounterFile, ignored);
  }
}

void Folder::begin_counting(std::uint64_t changes) {
  require_changes_kept(acknowledged_changes(path_), changes);
  std::filesystem::remove(path_ / kCreatingFile);
  counter_.number = open_in_folder(path_ / kCounterFile, O_WRONLY | O_CREAT);
  count(changes);
}

void Folder::count(std::uint64_t changes) const {
  const Counter counter{changes, ~changes};
  [[maybe_unused]] const ssize_t written = ::pwrite(counter_.number, &counter, sizeof counter, 0);
}

void require_database_not_cut(const std::filesystem::path& folder) {
  // SQLite takes a file of one byte for an empty one too.
  std::error_code absent;
  if (std::filesystem::file_size(folder / kDatabaseFile, absent) <= 1 &&
      !std::filesystem::exists(folder / kCreatingFile)) {
    fail(ErrorCode::kDataLoss, "{} has been cut to nothing", kDatabaseFile);
  }
}

void require_changes_kept(std::uint64_t acknowledged, std::uint64_t stored) {
  if (stored >= acknowledged) return;
  fail(ErrorCode::kDataLoss,
       "the last {0} acknowledged changes are missing, so {1} or {1}-wal is damaged or has been "
       "removed (to go on without them, delete the file '{2}')",
       acknowledged - stored, kDatabaseFile, kCounterFile);
}

std::uint64_t acknowledged_changes(const std::filesystem::path& folder) {
  Counter counter{};
  std::ifstream(folder / kCounterFile, std::ios::binary)
      .read(reinterpret_cast<char*>(counter.data()), sizeof counter);
  return counter[0] == ~counter[1] ? counter[0] : 0;
}

}  // namespace rigcast::store
