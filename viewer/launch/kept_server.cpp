#include "viewer/launch/kept_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::viewer {

std::filesystem::path kept_work_folder() {
  const char* data = std::getenv("XDG_DATA_HOME");
  if (data != nullptr && data[0] == '/') return std::filesystem::path(data) / "rigcast/viewer";
  const char* home = std::getenv("HOME");
  if (home == nullptr)
    refuse("set HOME or XDG_DATA_HOME, so that your work has a place to be kept");
  return std::filesystem::path(home) / ".local/share/rigcast/viewer";
}

KeptServer::Lock::Lock(const std::filesystem::path& file) {
  std::filesystem::create_directories(file.parent_path());
  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), file.string());
}

KeptServer::Lock::~Lock() { close(descriptor_); }

void KeptServer::Lock::wait_for(int kind) const { TEMP_FAILURE_RETRY(flock(descriptor_, kind)); }

bool KeptServer::Lock::try_alone() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

KeptServer::KeptServer(const std::filesystem::path& program, const std::filesystem::path& folder)
    : users_(folder / "users.lock"), owner_(folder / "owner.lock") {
  users_.wait_for(LOCK_SH);
  // The address is whole whenever this lock is free.
  const Lock starting(folder / "starting.lock");
  starting.wait_for(LOCK_EX);
  if (!owner_.try_alone()) {
    std::ifstream(folder / "address") >> address_;
    return;
  }
  address_ = server_.emplace(program, std::vector<std::string>(), folder / "data").address();
  std::ofstream(folder / "address") << address_ << '\n';
}

KeptServer::~KeptServer() {
  if (!server_ || users_.try_alone()) return;
  std::fputs("rigcast-viewer: keeping the server running until the other windows close\n", stderr);
  users_.wait_for(LOCK_EX);
}

}  // namespace rigcast::viewer
