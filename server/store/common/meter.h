#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "common/base/error.h"
#include "server/store/store.h"

namespace rigcast::store {

// Counts a store's commits, faults and damage, and logs the last two. Thread-safe.
class Meter {
 public:
  // Runs `work`, and logs and counts any damage or fault of the device that it throws.
  template <class Work>
  auto watched(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      note(error);
      throw;
    }
  }

  void note(const Error& error) const;

  void count_commit(std::chrono::steady_clock::time_point began);
  void count_failed_commit();

  // All but the bytes.
  [[nodiscard]] Usage counts() const;

 private:
  mutable std::mutex mutex_;
  mutable Usage counts_;
  // Each poll of a damaged rig would repeat it, as would each call while a database is away.
  mutable std::string last_logged_;
  mutable std::chrono::steady_clock::time_point last_logged_at_;
};

}  // namespace rigcast::store
