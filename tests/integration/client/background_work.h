#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>

#include "tests/harness/server.h"

namespace rigcast::test {

// Whether the server has a thread for a batch or a training. Each must also have a lower priority
// than the server's own, unless that is the lowest already, as under `nice -n 19`.
inline bool has_background_work(Server& server) {
  constexpr int kMostNiceness = 19;
  const pid_t pid = server.process().pid();
  const int least_niceness = std::min(getpriority(PRIO_PROCESS, pid) + 1, kMostNiceness);
  bool found = false;
  for (const auto& thread :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    if (name != "background") continue;
    errno = 0;
    const int niceness = getpriority(PRIO_PROCESS, std::stoi(thread.path().filename()));
    if (errno != 0) continue;  // It has just ended.
    EXPECT_GE(niceness, least_niceness);
    found = true;
  }
  return found;
}

}  // namespace rigcast::test
