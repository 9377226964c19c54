#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "model/error.h"

namespace rigcast::rpc {

// Waits to be one of the few imports and exports that may run. Each may take gigabytes, so the
// count is the whole process's.
class Turn {
 public:
  explicit Turn(const std::function<bool()>& cancelled) {
    std::unique_lock lock(mutex_);
    while (!freed_.wait_for(lock, std::chrono::milliseconds(100),
                            [] { return running_ < kMaxAtOnce; })) {
      if (cancelled()) {
        fail(ErrorCode::kCancelled, "cancelled while waiting for other imports and exports");
      }
    }
    ++running_;
  }
  ~Turn() {
    const std::lock_guard lock(mutex_);
    --running_;
    freed_.notify_one();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  static constexpr int kMaxAtOnce = 4;

  inline static std::mutex mutex_;
  inline static std::condition_variable freed_;
  inline static int running_ = 0;
};

}  // namespace rigcast::rpc
