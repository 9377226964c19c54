#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace rigcast::viewer {

struct CallResult {
  std::string text;  // For the user. May be empty.
  bool failed = false;
  std::string loaded_rig;
};

// Runs calls one after another, on a thread of its own. Those still waiting at its end are dropped.
class CallQueue {
 public:
  using Call = std::function<CallResult(const std::stop_token&)>;

  // `on_result` is called on the queue's thread after each call.
  explicit CallQueue(std::function<void()> on_result);

  void push(Call call);

  // Since the last time, oldest first. An exception makes a failed result.
  std::vector<CallResult> take_results();

 private:
  void run(const std::stop_token& stop);

  const std::function<void()> on_result_;
  std::mutex mutex_;
  std::condition_variable_any pushed_;
  std::deque<Call> calls_;
  std::vector<CallResult> results_;
  std::jthread thread_;  // Last, so that it starts after the rest and is joined before it.
};

}  // namespace rigcast::viewer
