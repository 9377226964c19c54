#pragma once

#include <atomic>
#include <cstddef>

namespace rigcast::rpc {

// One call's part of a total that all calls count against, such as the bytes that they hold in
// memory. It is given back at the end of the scope.
class Share {
 public:
  explicit Share(std::atomic<std::size_t>& total) : total_(total) {}
  ~Share() { total_ -= taken_; }
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;

  // Returns the new total, for the caller to hold against its limit.
  [[nodiscard]] std::size_t take(std::size_t amount) {
    taken_ += amount;
    return total_ += amount;
  }

 private:
  std::atomic<std::size_t>& total_;
  std::size_t taken_ = 0;
};

}  // namespace rigcast::rpc
