#include "server/live/frame_timer.h"

#include <utility>

#include "server/live/frame_clock.h"
#include "server/live/live_rig.h"

namespace rigcast::state {

FrameTimer::FrameTimer(const Clock& clock) : clock_(clock), thread_([this] { run(); }) {}

FrameTimer::~FrameTimer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void FrameTimer::add(const std::shared_ptr<LiveRig>& rig) {
  const std::lock_guard lock(mutex_);
  rigs_.insert(rig);
  wake_.notify_one();
}

void FrameTimer::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stopping_ || !rigs_.empty(); });
    if (stopping_) return;
    // A rig that is added while these are served joins the new set, and so is never lost.
    Rigs due = std::exchange(rigs_, {});
    lock.unlock();

    const Time now = clock_();
    std::this_thread::sleep_for(start_of(frame_at(now) + Frames{1}) - now);
    std::erase_if(due, [](const std::weak_ptr<LiveRig>& held) {
      const std::shared_ptr<LiveRig> rig = held.lock();
      return !rig || !rig->tick();
    });

    lock.lock();
    rigs_.merge(due);
  }
}

}  // namespace rigcast::state
