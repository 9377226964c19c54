#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace rigcast::web {

// Threads for handlers that may block. A job never waits for another, so that a quick call is not
// held up behind imports; a pool of fixed size cannot promise that. Thread-safe.
class Workers {
 public:
  static constexpr std::size_t kMaxThreads = 512;

  Workers() = default;
  // Waits for the jobs under way.
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Starts the job, which must not throw, or returns false if no thread can be had.
  [[nodiscard]] bool try_run(std::function<void()> job);

 private:
  using Threads = std::list<std::jthread>;

  void work(Threads::iterator self);

  std::mutex mutex_;  // Guards the five below.
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;  // Threads that wait, less the jobs that wait for them.
  bool stopping_ = false;
  Threads threads_;
  Threads retired_;  // A thread cannot join itself, so the next to retire does it.
  std::condition_variable asked_;
};

}  // namespace rigcast::web
