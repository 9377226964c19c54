#include "server/live/playback/frame_timer.h"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "server/live/live_rig.h"
#include "server/live/playback/frame_clock.h"

namespace rigcast::state {

FrameTimer::FrameTimer(const Clock& clock)
    : clock_(clock), shared_thread_([this] { run_shared(); }) {}

FrameTimer::~FrameTimer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  shared_thread_.join();
  for (OwnThread& own : own_threads_) own.thread.request_stop();
}

void FrameTimer::add(const std::shared_ptr<LiveRig>& rig) {
  const std::lock_guard lock(mutex_);
  rigs_.insert(rig);
  wake_.notify_one();
}

void FrameTimer::wait_for_next_frame() const {
  const Time now = clock_();
  std::this_thread::sleep_for(start_of(frame_at(now) + Frames{1}) - now);
}

void FrameTimer::run_shared() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stopping_ || !rigs_.empty(); });
    if (stopping_) return;
    // A rig that is added while these are served joins the new set, and so is never lost.
    Rigs due = std::exchange(rigs_, {});
    std::erase_if(due, [&](const auto& rig) { return alone_.contains(rig); });
    own_threads_.remove_if([](const OwnThread& own) { return own.done; });
    lock.unlock();

    wait_for_next_frame();
    std::erase_if(due, [&](const std::weak_ptr<LiveRig>& held) {
      const std::shared_ptr<LiveRig> rig = held.lock();
      return !rig || (rig->has_slow_frames() && move_to_own_thread(held)) || !rig->tick();
    });

    lock.lock();
    rigs_.merge(due);
  }
}

bool FrameTimer::move_to_own_thread(const std::weak_ptr<LiveRig>& rig) {
  constexpr std::size_t kMaxOwnThreads = 256;
  constexpr int kSlowRigNiceness = 5;
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<LiveRig> live = rig.lock();
  if (alone_.size() >= kMaxOwnThreads || !live || !live->needs_frames()) return false;
  alone_.insert(rig);
  OwnThread& own = own_threads_.emplace_back();
  own.thread = std::jthread([this, rig, &own](const std::stop_token& stop) {
    // On Linux each thread has a niceness of its own.
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kSlowRigNiceness);
    run_alone(rig, stop);
    // The shared thread takes it back, and so finds out whether it was added again meanwhile.
    const std::lock_guard ending(mutex_);
    alone_.erase(rig);
    rigs_.insert(rig);
    own.done = true;
    wake_.notify_one();
  });
  return true;
}

void FrameTimer::run_alone(const std::weak_ptr<LiveRig>& held, const std::stop_token& stop) const {
  for (int quick_frames = 0; quick_frames < kFramesPerSecond && !stop.stop_requested();) {
    if (const std::shared_ptr<LiveRig> rig = held.lock(); rig && rig->tick()) {
      quick_frames = rig->has_slow_frames() ? 0 : quick_frames + 1;
    } else {
      return;
    }
    wait_for_next_frame();
  }
}

}  // namespace rigcast::state
