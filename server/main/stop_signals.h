#pragma once

#include <atomic>
#include <future>
#include <memory>

namespace rigcast::server {

// Takes SIGINT and SIGTERM on a thread of its own. Their default action would not do, since the
// kernel drops such signals for process 1, as a server in a container is. It must be made before
// any other thread starts, for threads inherit which signals are blocked.
class StopSignals {
 public:
  StopSignals();

  // Until this is called there is no call to end gracefully, and a signal ends the process at once.
  void begin_serving() { state_->serving = true; }

  // Returns the signal's number.
  int wait() { return state_->received.get_future().get(); }

 private:
  struct State {
    std::atomic<bool> serving = false;
    std::promise<int> received;
  };
  const std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace rigcast::server
