#include "viewer/session/call_queue.h"

#include <exception>
#include <utility>

namespace rigcast::viewer {

CallQueue::CallQueue(std::function<void()> on_result)
    : on_result_(std::move(on_result)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void CallQueue::push(Call call) {
  const std::lock_guard lock(mutex_);
  calls_.push_back(std::move(call));
  pushed_.notify_one();
}

std::vector<CallResult> CallQueue::take_results() {
  const std::lock_guard lock(mutex_);
  return std::exchange(results_, {});
}

void CallQueue::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    Call call;
    {
      std::unique_lock lock(mutex_);
      if (!pushed_.wait(lock, stop, [this] { return !calls_.empty(); })) return;
      call = std::move(calls_.front());
      calls_.pop_front();
    }
    CallResult result;
    try {
      result = call(stop);
    } catch (const std::exception& error) {
      result = {.text = error.what(), .failed = true};
    }
    {
      const std::lock_guard lock(mutex_);
      results_.push_back(std::move(result));
    }
    on_result_();
  }
}

}  // namespace rigcast::viewer
