#include "server/store/common/meter.h"

#include "server/logs/logs.h"

namespace rigcast::store {

void Meter::note(const Error& error) const {
  const bool damage = error.code() == ErrorCode::kDataLoss;
  if (!damage && error.code() != ErrorCode::kUnavailable) return;
  {
    const std::scoped_lock lock(mutex_);
    ++(damage ? counts_.damage : counts_.faults);
    const auto now = std::chrono::steady_clock::now();
    const bool is_recent = now - last_logged_at_ < std::chrono::seconds(5);
    if (last_logged_ == error.what() && (damage || is_recent)) return;
    last_logged_ = error.what();
    last_logged_at_ = now;
  }
  logs::error(damage ? "stored data is damaged" : "storage fault", {{"error", error.what()}});
}

void Meter::count_commit(std::chrono::steady_clock::time_point began) {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - began;
  const std::scoped_lock lock(mutex_);
  ++counts_.commits;
  counts_.commit_time_s += time.count();
}

void Meter::count_failed_commit() {
  const std::scoped_lock lock(mutex_);
  ++counts_.failed_commits;
}

Usage Meter::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

}  // namespace rigcast::store
