#include "server/web/workers.h"

#include <system_error>
#include <utility>

namespace rigcast::web {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  asked_.notify_all();
  // No thread touches the lists any more.
  threads_.clear();
  retired_.clear();
}

bool Workers::try_run(const std::string& owner, bool may_wait, std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  if (owner.empty()) return start(std::move(job));
  const auto entry = owners_.try_emplace(owner).first;
  auto& [threads, waiting] = entry->second;
  if (threads == kMaxThreadsPerOwner) {
    if (!may_wait || waiting.size() == kMaxWaitingPerOwner) return false;
    waiting.push_back(std::move(job));
    return true;
  }
  const bool started = start([this, owner, job = std::move(job)]() mutable {
    std::exchange(job, nullptr)();
    run_waiting_jobs(owner);
  });
  if (started) ++threads;
  if (threads == 0) owners_.erase(entry);
  return started;
}

void Workers::run_waiting_jobs(const std::string& owner) {
  std::unique_lock lock(mutex_);
  const auto entry = owners_.find(owner);
  auto& [threads, waiting] = entry->second;
  while (!waiting.empty()) {
    std::function<void()> job = std::move(waiting.front());
    waiting.pop_front();
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
  }
  if (--threads == 0) owners_.erase(entry);
}

bool Workers::start(std::function<void()> job) {
  if (idle_ > 0) {
    --idle_;
    asked_.notify_one();
  } else if (threads_.size() == kMaxThreads) {
    return false;
  } else {
    const auto place = threads_.emplace(threads_.end());
    try {
      *place = std::jthread([this, place] { work(place); });
    } catch (const std::system_error&) {
      threads_.erase(place);
      return false;
    }
  }
  jobs_.push_back(std::move(job));
  return true;
}

void Workers::work(Threads::iterator self) {
  constexpr std::size_t kMaxIdleThreads = 8;
  Threads to_join;  // Before the lock, so that they are joined once it has been released.
  std::unique_lock lock(mutex_);
  while (true) {
    asked_.wait(lock, [this] { return !jobs_.empty() || stopping_; });
    if (jobs_.empty()) return;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
    if (!stopping_ && idle_ == kMaxIdleThreads) break;
    ++idle_;
  }
  to_join.swap(retired_);
  retired_.splice(retired_.end(), threads_, self);
}

}  // namespace rigcast::web
