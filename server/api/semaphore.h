#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "common/base/error.h"

namespace rigcast::api {

// Lets a few calls do something at once, while the others wait. Thread-safe.
class Semaphore {
 public:
  // Held to the end of the scope.
  class Permit {
   public:
    // Waits for a permit, or throws kCancelled soon after `cancelled` turns true.
    Permit(Semaphore& semaphore, const std::function<bool()>& cancelled) : semaphore_(semaphore) {
      std::unique_lock lock(semaphore.mutex_);
      while (!semaphore.released_.wait_for(lock, std::chrono::milliseconds(100),
                                           [&] { return semaphore.permits_ > 0; })) {
        if (cancelled()) {
          fail(ErrorCode::kCancelled, "cancelled while waiting for other {}", semaphore.holders_);
        }
      }
      --semaphore.permits_;
    }
    ~Permit() {
      const std::lock_guard lock(semaphore_.mutex_);
      ++semaphore_.permits_;
      semaphore_.released_.notify_one();
    }
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;

   private:
    Semaphore& semaphore_;
  };

  // `holders` is what messages call those who hold permits, such as "imports".
  Semaphore(int permits, std::string holders) : holders_(std::move(holders)), permits_(permits) {}

 private:
  const std::string holders_;
  std::mutex mutex_;
  std::condition_variable released_;
  int permits_;
};

}  // namespace rigcast::api
