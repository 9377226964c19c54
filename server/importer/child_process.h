#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <string_view>

#include "server/importer/importer.h"

namespace rigcast::importer {

inline constexpr std::string_view kChildFlag = "--internal-import";
// The child's end of the socket. Standard output will not do, for libraries print to it.
inline constexpr int kChildSocket = 3;
inline constexpr int kExitOutOfMemory = 86;

// One importer child and the socket to it. Every wait ends with an Error once the child has died,
// run out of time or been cancelled. The child does not outlive this object.
class ChildProcess {
 public:
  explicit ChildProcess(const Options& options);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  void write(std::string_view bytes);
  std::string read(std::size_t count);

 private:
  void wait_for(short event);
  [[noreturn]] void fail_for_death();

  const Options& options_;
  std::chrono::steady_clock::time_point deadline_;
  int socket_ = -1;
  pid_t pid_ = -1;
};

}  // namespace rigcast::importer
