#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace rigcast::web {

// Threads for handlers that may block. A job never waits for another owner's, so that a quick call
// is not held up behind imports; a pool of fixed size cannot promise that. Thread-safe.
class Workers {
 public:
  static constexpr std::size_t kMaxThreads = 512;
  static constexpr std::size_t kMaxThreadsPerOwner = 64;
  // Enough for some hundreds of pages that open one link at once.
  static constexpr std::size_t kMaxWaitingPerOwner = 2'048;

  Workers() = default;
  // Waits for the jobs under way.
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Starts the job, which must not throw, or returns false if no thread can be had. Past its
  // owner's limit, a job that may wait takes its turn. An empty `owner` has no limit of its own.
  [[nodiscard]] bool try_run(const std::string& owner, bool may_wait, std::function<void()> job);

 private:
  using Threads = std::list<std::jthread>;

  struct Owner {
    std::size_t threads = 0;
    std::list<std::function<void()>> waiting;
  };

  // It needs `mutex_` held.
  bool start(std::function<void()> job);
  void work(Threads::iterator self);
  // Runs those that wait, and then gives up the owner's thread.
  void run_waiting_jobs(const std::string& owner);

  std::mutex mutex_;  // Guards the six below.
  std::map<std::string, Owner> owners_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;  // Threads that wait, less the jobs that wait for them.
  bool stopping_ = false;
  Threads threads_;
  Threads retired_;  // A thread cannot join itself, so the next to retire does it.
  std::condition_variable asked_;
};

}  // namespace rigcast::web
