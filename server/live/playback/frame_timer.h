#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "server/live/feed.h"

namespace rigcast::state {

class LiveRig;

// Moves rigs on, frame by frame, for as long as they are playing to someone. One thread serves all
// whose frames are quick, and sleeps if there are none. A rig with slow frames gets a thread of its
// own, so that it holds up no other. Thread-safe.
class FrameTimer {
 public:
  explicit FrameTimer(const Clock& clock);
  ~FrameTimer();
  FrameTimer(const FrameTimer&) = delete;
  FrameTimer& operator=(const FrameTimer&) = delete;

  // To be called whenever the rig may have come to need frames.
  void add(const std::shared_ptr<LiveRig>& rig);

 private:
  using Rigs = std::set<std::weak_ptr<LiveRig>, std::owner_less<>>;

  struct OwnThread {
    bool done = false;
    std::jthread thread;
  };

  void wait_for_next_frame() const;
  void run_shared();
  // False if the rig has to stay on the shared thread.
  bool move_to_own_thread(const std::weak_ptr<LiveRig>& rig);
  void run_alone(const std::weak_ptr<LiveRig>& held, const std::stop_token& stop) const;

  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Rigs rigs_;
  Rigs alone_;
  bool stopping_ = false;
  std::list<OwnThread> own_threads_;
  std::jthread shared_thread_;  // Last, so that it starts after the rest and stops before.
};

}  // namespace rigcast::state
