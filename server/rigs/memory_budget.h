#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

namespace rigcast::state {

// Counts the memory that loaded rigs take, by estimate. Thread-safe.
class MemoryBudget {
 public:
  // Its bytes count for as long as any copy of it lives, which may be longer than the budget does.
  using Hold = std::shared_ptr<const void>;

  // `free_some` lets go of something that is not in use, and returns false if there is nothing.
  MemoryBudget(std::size_t limit_bytes, std::function<bool()> free_some)
      : limit_bytes_(limit_bytes), free_some_(std::move(free_some)) {}

  // Fails with kResourceExhausted if no room can be made.
  Hold take(std::size_t bytes);
  // For memory that is in use already, and so cannot be refused.
  Hold count(std::size_t bytes);

  [[nodiscard]] std::size_t used_bytes() const { return *used_bytes_; }

 private:
  const std::size_t limit_bytes_;
  const std::function<bool()> free_some_;
  const std::shared_ptr<std::atomic<std::size_t>> used_bytes_ =
      std::make_shared<std::atomic<std::size_t>>(0);
};

}  // namespace rigcast::state
