#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <utility>

namespace rigcast::api {

// Work that a session does once, on a thread of its own. The transport's thread serves the streams
// of every rig, and so must not wait for it. It should be the session's last member, so that it is
// joined before what it uses is destroyed.
class Errand {
 public:
  void start(std::function<void()> work, std::function<void()> wake) {
    thread_ = std::jthread([this, work = std::move(work), wake = std::move(wake)] {
      try {
        work();
      } catch (const std::exception&) {
        error_ = std::current_exception();
      }
      is_done_ = true;
      wake();
    });
  }

  [[nodiscard]] bool running() const { return thread_.joinable() && !is_done_; }

  // False while it runs. After that, what it wrote may be read, and what it threw is thrown.
  [[nodiscard]] bool collect() {
    if (running()) return false;
    if (thread_.joinable()) thread_.join();
    if (error_) std::rethrow_exception(error_);
    return true;
  }

 private:
  std::atomic<bool> is_done_ = false;
  std::exception_ptr error_;
  std::jthread thread_;
};

}  // namespace rigcast::api
