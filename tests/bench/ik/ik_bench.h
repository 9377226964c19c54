#pragma once

#include <cstddef>
#include <vector>

#include "tests/bench/bench/robots.h"

namespace rigcast::bench {

struct IkSettings {
  std::vector<Robot> robots;
  std::size_t targets = 10'000;
  int passes = 3;
};

// Each prints its tables. An arm has one tip and a fixed base; any other robot is a body.
void compare_with_kdl(const IkSettings& settings);
void compare_with_pinocchio(const IkSettings& settings, bool arms, bool bodies);
void compare_requests(const IkSettings& settings);

}  // namespace rigcast::bench
