#pragma once

#include <chrono>
#include <thread>

namespace rigcast::test {

// Long enough for a machine that is ten times overloaded. Only a failing test waits this long.
inline constexpr std::chrono::seconds kPatience{60};

// Polls until the condition holds. False if it never did: ASSERT_TRUE(wait_until(...)).
template <class Condition>
[[nodiscard]] bool wait_until(Condition condition, std::chrono::milliseconds patience = kPatience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace rigcast::test
