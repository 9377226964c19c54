#include "client/xacro/xacro.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/files/locate.h"
#include "common/model/limits.h"

namespace rigcast::client {
namespace {

// Takes a child's output. Unlike a pipe, it never fills up while the parent waits.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("xacro", MFD_CLOEXEC)) {
    if (descriptor_ < 0)
      throw std::system_error(errno, std::generic_category(), "cannot run xacro");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[nodiscard]] std::size_t size() const {
    struct stat status {};
    return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
  }

  [[nodiscard]] std::string last_bytes(std::size_t most) const {
    const std::size_t end = size();
    std::string bytes(std::min(end, most), '\0');
    const ssize_t count =
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(end - bytes.size()));
    bytes.resize(std::max<ssize_t>(count, 0));
    return bytes;
  }

 private:
  int descriptor_;
};

// Returns an errno, or 0.
int spawn_xacro(const XacroFile& file, const MemoryFile& out, const MemoryFile& err, pid_t& child) {
  // An absolute path cannot be taken for an option.
  const std::filesystem::path path = std::filesystem::absolute(file.path);
  std::vector<const char*> words{"xacro", path.c_str()};
  for (const std::string& argument : file.arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  const int error = posix_spawnp(&child, words[0], &actions, nullptr,
                                 const_cast<char* const*>(words.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Returns whether it succeeded. Ends it, and throws, if it is told to stop or writes too much.
bool wait_for_xacro(pid_t child, const MemoryFile& out, const MemoryFile& err,
                    const std::stop_token& stop) {
  const auto wrote_too_much = [&] { return out.size() + err.size() > kMaxFileBytes; };
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (stop.stop_requested() || wrote_too_much()) {
      kill(child, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
      break;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (stop.stop_requested()) fail(ErrorCode::kCancelled, "xacro was cancelled");
  if (wrote_too_much()) refuse("xacro wrote more than the limit of {} MiB", kMaxFileBytes >> 20);
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
    line.append(line.empty() ? "" : " ").append(word);
  }
  return printable(line);
}

bool needs_xacro(std::string_view text) {
  return std::ranges::any_of(std::array{"<xacro:", "${", "$("}, [&](const char* mark) {
    return text.find(mark) != std::string_view::npos;
  });
}

}  // namespace

FileOptions with_xacro(FileOptions options, const std::filesystem::path& file,
                       std::vector<std::string> arguments) {
  if (files::extension_of(file.string()) == ".xacro") {
    options.xacro = XacroFile{file, std::move(arguments)};
  } else if (!arguments.empty()) {
    refuse("only a .xacro file takes arguments, so '{}' cannot follow '{}'", arguments.front(),
           file.string());
  }
  return options;
}

std::string default_rig_name(const std::filesystem::path& file) {
  const std::filesystem::path stem = file.stem();
  const bool has_two = files::extension_of(file.string()) == ".xacro" &&
                       files::extension_of(stem.string()) == ".urdf";
  return has_two ? stem.stem() : stem;
}

XacroOutput run_xacro(const XacroFile& file, const std::stop_token& stop) {
  for (const std::string& argument : file.arguments) {
    const std::size_t mark = argument.find(":=");
    if (mark == 0 || mark == std::string::npos || argument.starts_with('-')) {
      refuse("an argument for xacro is name:=value, not '{}'", argument);
    }
  }
  std::string source = files::read_model(file.path);
  const std::string name = printable(file.path.string());
  const MemoryFile out;
  const MemoryFile err;
  pid_t child = -1;
  const int error = spawn_xacro(file, out, err, child);
  if (error == ENOENT) {
    if (file.arguments.empty() && !needs_xacro(source)) return {std::move(source)};
    refuse(
        "'{}' needs the program xacro, which is not on PATH; install it with 'pip install xacro', "
        "or source the setup file of a ROS that has it",
        name);
  }
  if (error != 0) refuse("cannot run xacro on '{}': {}", name, std::strerror(error));

  const bool succeeded = wait_for_xacro(child, out, err, stop);
  constexpr std::size_t kMessageBytes = 2000;
  const std::string said = on_one_line(err.last_bytes(kMessageBytes));
  if (!succeeded) refuse("xacro failed on '{}'{}{}", name, said.empty() ? "" : ": ", said);
  return {out.last_bytes(kMaxFileBytes),
          said.empty() ? "" : fmt::format("file '{}': xacro says: {}", name, said)};
}

}  // namespace rigcast::client
