#include "tests/harness/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>

namespace rigcast::test {
namespace {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

std::vector<std::string> environment_with(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!text.starts_with("RIGCAST_") && !changes.contains(text.substr(0, text.find('=')))) {
      entries.push_back(text);
    }
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int create_output_file(const std::filesystem::path& path) {
  return checked(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), "open");
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options) {
  const std::vector<std::string> environment = environment_with(options.environment);
  const std::vector<char*> argv = null_terminated(command);
  const std::vector<char*> envp = null_terminated(environment);
  // Files never fill up as pipes do, and a socket can be written without the risk of SIGPIPE.
  const int out = create_output_file(output_.path() / "out");
  const int err = create_output_file(output_.path() / "err");
  std::array<int, 2> input{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()), "socketpair");

  // Unlike fork(), this runs no fork handlers, which gRPC's threads would trip over.
  pid_ = checked(_Fork(), "fork");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGINT, SIG_DFL);  // A shell ignores it in the jobs that it runs in the background.
    dup2(input[0], STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    if (options.folder.empty() || chdir(options.folder.c_str()) == 0) {
      execvpe(argv[0], argv.data(), envp.data());
    }
    _exit(127);
  }
  input_ = input[1];
  for (const int descriptor : {input[0], out, err}) close(descriptor);
}

Process::~Process() {
  close_input();
  if (running()) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

bool Process::running() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

std::string Process::out() const { return read_file(output_.path() / "out"); }

std::string Process::err() const { return read_file(output_.path() / "err"); }

bool Process::wait_for_output(std::string_view text) {
  const auto written = [&] { return out().find(text) != std::string::npos; };
  return wait_until([&] { return !running() || written(); }) && written();
}

void Process::write_input(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t sent = send(input_, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0) return;  // It has stopped reading.
    text.remove_prefix(sent);
  }
}

void Process::close_input() {
  if (input_ >= 0) close(input_);
  input_ = -1;
}

void Process::signal(int number) {
  if (running()) kill(pid_, number);
}

Finished Process::wait(std::chrono::milliseconds patience) {
  if (!wait_until([this] { return !running(); }, patience)) {
    throw std::runtime_error("the process has not ended; it wrote: " + err());
  }
  return {.status = *status_, .out = out(), .err = err()};
}

Finished run(const std::vector<std::string>& command, const ProcessOptions& options,
             std::string_view input) {
  Process process(command, options);
  process.write_input(input);
  process.close_input();
  return process.wait();
}

}  // namespace rigcast::test
