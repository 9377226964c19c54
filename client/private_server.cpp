#include "client/private_server.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace rigcast::client {
namespace {

// A process that is killed cannot clear up after itself, so a shell does it, at the end of an input
// that only this process holds open.
constexpr const char* kKeeperScript = R"(
  data=$1 kept=$1
  shift
  [ -n "$kept" ] || data=$(mktemp -d -t rigcast-XXXXXX) || exit
  case " $*" in *" --log-level"*) ;; *) set -- --log-level error "$@" ;; esac
  "$0" --listen 127.0.0.1:0 --data "$data" "$@" </dev/null &
  exec >/dev/null 2>&1
  read -r _
  kill $!
  wait
  [ -n "$kept" ] || rm -rf "$data"
)";

struct SocketPair {
  int ours = -1;
  int theirs = -1;
};

SocketPair open_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a private server");
  }
  return {.ours = ends[0], .theirs = ends[1]};
}

// Returns -1 if it cannot be started.
pid_t spawn_keeper(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                   const std::filesystem::path& data_folder, int input, int output) {
  std::vector<const char*> words{"/bin/sh", "-c", kKeeperScript, program.c_str(),
                                 data_folder.c_str()};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // In a session of its own, it outlives the Ctrl+C that ends this process.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t keeper = -1;
  const int error = posix_spawn(&keeper, words[0], &actions, &attributes,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? keeper : -1;
}

std::string read_first_line(int descriptor) {
  std::string line;
  for (char c = 0; TEMP_FAILURE_RETRY(read(descriptor, &c, 1)) == 1 && c != '\n';) line += c;
  return line;
}

}  // namespace

PrivateServer::PrivateServer(const std::filesystem::path& program,
                             const std::vector<std::string>& arguments,
                             const std::filesystem::path& data_folder) {
  const SocketPair input = open_socket_pair();
  const SocketPair output = open_socket_pair();
  keeper_ = spawn_keeper(program, arguments, data_folder, input.theirs, output.theirs);
  lifeline_ = input.ours;
  close(input.theirs);
  close(output.theirs);
  const std::string line = read_first_line(output.ours);
  close(output.ours);

  constexpr std::string_view kReady = "listening on ";
  if (!line.starts_with(kReady)) {
    stop();
    throw std::runtime_error(
        fmt::format("cannot start '{}' as a private server; the reason is on standard error",
                    program.string()));
  }
  address_ = line.substr(kReady.size());
}

PrivateServer::~PrivateServer() { stop(); }

void PrivateServer::stop() const {
  // Closing alone would not do while a forked child holds a copy.
  shutdown(lifeline_, SHUT_WR);
  close(lifeline_);
  if (keeper_ > 0) TEMP_FAILURE_RETRY(waitpid(keeper_, nullptr, 0));
}

}  // namespace rigcast::client
