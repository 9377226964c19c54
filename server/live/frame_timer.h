#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "server/live/feed.h"

namespace rigcast::state {

class LiveRig;

// One thread that moves rigs on, frame by frame, for as long as they are playing to someone. With
// no such rig it sleeps. Thread-safe.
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

  void run();

  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Rigs rigs_;
  bool stopping_ = false;
  std::thread thread_;  // Last, so that it starts after the rest.
};

}  // namespace rigcast::state
