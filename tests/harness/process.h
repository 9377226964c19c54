#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/harness/wait.h"
#include "tests/support/paths.h"

namespace rigcast::test {

// Variables to set, or with nullopt to unset. Those that start with RIGCAST_ are never inherited.
using Environment = std::map<std::string, std::optional<std::string>>;

struct ProcessOptions {
  Environment environment;
  std::filesystem::path folder;  // The working directory. Default: the test's.
};

struct Finished {
  int status = 0;  // The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

// A child process whose output is kept. It is killed at the end of the scope, and also if the test
// dies or the thread that made it ends.
class Process {
 public:
  // The first word is a path, or a name on PATH. If it cannot be run, the status is 127.
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool running();

  // All that it has written so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

  // False if it ended, or patience did, without writing `text` to standard output.
  [[nodiscard]] bool wait_for_output(std::string_view text);

  // Standard input stays open until close_input().
  void write_input(std::string_view text) const;
  void close_input();

  void signal(int number);

  // Throws if it has not ended in time.
  Finished wait(std::chrono::milliseconds patience = kPatience);

 private:
  TempDir output_;
  pid_t pid_ = -1;
  int input_ = -1;
  std::optional<int> status_;
};

// Runs a command to its end, with `input` as its standard input.
Finished run(const std::vector<std::string>& command, const ProcessOptions& options = {},
             std::string_view input = "");

}  // namespace rigcast::test
