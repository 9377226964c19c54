#include "server/importer/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::importer {
namespace {

[[noreturn]] void fail_to_start(int error) {
  fail(ErrorCode::kUnavailable, "cannot start an importer: {}",
       std::generic_category().message(error));
}

// The child gets none of the server's files and, of its environment, only what it needs to start.
int spawn_child(const Options& options, int socket, pid_t& pid) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, kChildSocket);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, kChildSocket + 1);

  std::string name = "rigcast-importer";
  std::string flag(kChildFlag);
  std::string memory = std::to_string(options.memory_bytes);
  std::array<char*, 4> arguments{name.data(), flag.data(), memory.data(), nullptr};

  // AddressSanitizer reserves too much address space for an rlimit, and has a cap of its own.
  std::string sanitizer = fmt::format(
      "ASAN_OPTIONS=hard_rss_limit_mb={0}:max_allocation_size_mb={0}", options.memory_bytes >> 20);
  const char* const libraries = std::getenv("LD_LIBRARY_PATH");
  std::string library_path =
      fmt::format("LD_LIBRARY_PATH={}", libraries != nullptr ? libraries : "");
  std::array<char*, 3> environment{sanitizer.data(), library_path.data(), nullptr};

  const int error = posix_spawn(&pid, options.program.c_str(), &actions, nullptr, arguments.data(),
                                environment.data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int end_child(pid_t pid) {
  kill(pid, SIGKILL);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

bool is_worth_retrying(int error) { return error == EAGAIN || error == EINTR; }

}  // namespace

ChildProcess::ChildProcess(const Options& options)
    : options_(options), deadline_(std::chrono::steady_clock::now() + options.time) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  const int error = spawn_child(options, ends[1], pid_);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    fail_to_start(error);
  }
  socket_ = ends[0];
}

ChildProcess::~ChildProcess() {
  if (pid_ > 0) end_child(pid_);
  close(socket_);
}

void ChildProcess::wait_for(short event) {
  constexpr int kPollMs = 20;
  pollfd watched{.fd = socket_, .events = event};
  do {
    if (options_.cancelled && options_.cancelled()) {
      fail(ErrorCode::kCancelled, "the import was cancelled");
    }
    if (std::chrono::steady_clock::now() >= deadline_) {
      fail(ErrorCode::kResourceExhausted, "the import took longer than the limit of {:g} s",
           std::chrono::duration<double>(options_.time).count());
    }
  } while (poll(&watched, 1, kPollMs) <= 0);
}

void ChildProcess::write(std::string_view bytes) {
  while (!bytes.empty()) {
    wait_for(POLLOUT);
    const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && !is_worth_retrying(errno)) fail_for_death();
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

std::string ChildProcess::read(std::size_t count) {
  std::string bytes(count, '\0');
  for (std::size_t done = 0; done < count;) {
    wait_for(POLLIN);
    const ssize_t got = recv(socket_, bytes.data() + done, count - done, MSG_DONTWAIT);
    if (got == 0 || (got < 0 && !is_worth_retrying(errno))) fail_for_death();
    done += std::max<ssize_t>(got, 0);
  }
  return bytes;
}

void ChildProcess::fail_for_death() {
  // The socket closes only once the exit status is settled, so the kill does not change it.
  const int status = end_child(pid_);
  pid_ = -1;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kExitOutOfMemory) {
    fail(ErrorCode::kResourceExhausted, "the import needed more than the limit of {} MiB of memory",
         options_.memory_bytes >> 20);
  }
  refuse("the importer crashed ({} {}); the model, or a file that it names, is probably damaged",
         WIFEXITED(status) ? "exit status" : "signal",
         WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

}  // namespace rigcast::importer
