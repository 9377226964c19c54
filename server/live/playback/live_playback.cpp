// The part of LiveRig that plays and records.

#include <chrono>
#include <utility>

#include "common/base/error.h"
#include "server/live/live_rig.h"
#include "server/rigs/clip_names.h"
#include "server/rigs/pins.h"

namespace rigcast::state {

std::shared_ptr<const Snapshot> LiveRig::present() {
  auto latest = feed_.latest();
  if (!latest->playing() || frame_at(latest->time) == frame_at(clock_())) return latest;
  // Long enough for a frame that is being made. A long change leaves the reader the last one.
  constexpr std::chrono::milliseconds kPatience{20};
  if (const std::unique_lock lock(writer_, std::chrono::system_clock::now() + kPatience); lock) {
    catch_up();
  }
  return feed_.latest();
}

bool LiveRig::tick() {
  // A writer catches up by itself, and one slow rig must not hold up the frames of all others.
  if (const std::unique_lock lock(writer_, std::try_to_lock); lock) catch_up();
  return needs_frames();
}

bool LiveRig::needs_frames() const {
  const auto latest = feed_.latest();
  return latest->playing() && (latest->recording || feed_.watched());
}

std::shared_ptr<const Snapshot> LiveRig::control(const Control& change) {
  const std::lock_guard lock(writer_);
  const auto now = catch_up();
  require_present(*now);
  change(player_, *now);
  return show_frame(*now, *now);
}

v1::Recording LiveRig::start_recording(const v1::StartRecordingRequest& request,
                                       const std::string& user) {
  const std::lock_guard lock(writer_);
  const auto now = catch_up();
  require_present(*now);
  if (recorder_) {
    fail(ErrorCode::kFailedPrecondition, "{} is already recording '{}'; stop that first",
         now->recording->user(), now->recording->clip());
  }
  require_clip_name(now->skeleton(), request.name(), request.replace());
  recorder_.emplace(request, user, *feed_.latest(), clock_());
  return *show(*now, *now->pose)->recording;
}

Receipt LiveRig::stop_recording(const Command& command, const Finish& finish) {
  const std::lock_guard lock(writer_);
  bool stopped = false;
  Receipt receipt = change_locked(command, v1::CHANGE_KIND_CLIP, [&](const Snapshot& now) {
    if (!recorder_) fail(ErrorCode::kFailedPrecondition, "nothing is being recorded");
    stopped = true;
    return finish(now, *recorder_);
  });
  // Only now, so that a clip which could not be stored can be tried again.
  if (stopped) {
    recorder_.reset();
    const auto now = latest_without_streams();
    show(*now, *now->pose);
  }
  return receipt;
}

std::shared_ptr<const Snapshot> LiveRig::catch_up() {
  auto now = latest_without_streams();
  if (!player_.advance_to(frame_at(clock_()))) return now;
  show_frame(*now, *now);
  return latest_without_streams();
}

Snapshot LiveRig::with_frame_stored(Snapshot snapshot) const {
  if (frame_) snapshot.stored.pose = frame_;
  return with_frame_shapes(std::move(snapshot));
}

Snapshot LiveRig::with_frame_shapes(Snapshot snapshot) const {
  if (frame_items_) snapshot.stored.items = frame_items_;
  return snapshot;
}

std::shared_ptr<const Snapshot> LiveRig::show_frame(const Snapshot& now, const Version& next) {
  const auto start = std::chrono::steady_clock::now();
  const Snapshot before = with_frame_stored(now);
  Contents under_drags = next.stored;
  frame_ = nullptr;
  frame_items_ = nullptr;
  if (player_.drives_pose()) {
    Pose frame = player_.sample(next.stored);
    try {
      ik::close_loops(next.skeleton(), *next.stored.pose, frame);
      if (!player_.mutes_pins())
        pin_solver_.meet(next.skeleton(), stored_pins_.of(next.stored), frame);
    } catch (const Error&) {
      // Pins that are each sound can together pass a limit of the solver. The clip plays on.
      frame = player_.sample(next.stored);
    }
    under_drags.pose = frame_ = std::make_shared<const Pose>(std::move(frame));
    frame_items_ = player_.sample_shapes(next.stored);
    if (frame_items_) under_drags.items = frame_items_;
  }
  auto shown = show(next, drags_.follow(before, under_drags));
  // A solve that was quick in one frame can be slow in the next, as when a pin goes out of reach.
  const bool solves = !shown->pins->pins().empty() || !shown->drags->drags().empty() ||
                      (next.exists() && !next.skeleton().loops.empty());
  slow_frames_ = solves || std::chrono::steady_clock::now() - start > std::chrono::milliseconds(1);
  return shown;
}

}  // namespace rigcast::state
