#include "launch/private_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace rigcast::viewer {
namespace {

// A process that is killed cannot clear up after itself, so a shell does it, at the end of an input
// that only the viewer holds open.
constexpr const char* kKeeperScript = R"(
  data=$(mktemp -d -t rigcast-viewer-XXXXXX) || exit
  "$0" --listen 127.0.0.1:0 --data "$data" --log-level error </dev/null &
  exec >/dev/null 2>&1
  read -r _
  kill $!
  wait
  rm -rf "$data"
)";

struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a private server");
    }
  }

  std::array<int, 2> ends{};  // For reading, and for writing.
};

// Returns -1 if it cannot be started.
pid_t spawn_keeper(const std::filesystem::path& server, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // In a session of its own, it outlives the Ctrl+C that ends the viewer.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const std::array<const char*, 5> words{"/bin/sh", "-c", kKeeperScript, server.c_str(), nullptr};
  pid_t keeper = -1;
  const int error = posix_spawn(&keeper, words[0], &actions, &attributes,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? keeper : -1;
}

std::string read_line(int descriptor) {
  std::string line;
  for (char c = 0; read(descriptor, &c, 1) == 1 && c != '\n';) line += c;
  return line;
}

}  // namespace

PrivateServer::PrivateServer() {
  const std::filesystem::path server =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("rigcast-server");
  const Pipe input;
  const Pipe output;
  keeper_ = spawn_keeper(server, input.ends[0], output.ends[1]);
  lifeline_ = input.ends[1];
  close(input.ends[0]);
  close(output.ends[1]);
  const std::string line = read_line(output.ends[0]);
  close(output.ends[0]);

  constexpr std::string_view kReady = "listening on ";
  if (!line.starts_with(kReady)) {
    stop();
    throw std::runtime_error(fmt::format("cannot start {} as a private server", server.string()));
  }
  address_ = line.substr(kReady.size());
}

PrivateServer::~PrivateServer() { stop(); }

void PrivateServer::stop() const {
  close(lifeline_);
  if (keeper_ > 0) waitpid(keeper_, nullptr, 0);
}

}  // namespace rigcast::viewer
