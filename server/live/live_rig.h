#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "state/archive.h"
#include "state/drag_set.h"
#include "state/feed.h"
#include "state/pins.h"
#include "state/player.h"
#include "state/recorder.h"

namespace rigcast::state {

// Whatever goes by one name: a rig, or the gap before or after one. It has one writer at a time.
// Readers go to the feed, and wait for the writer only when a playing clip is due a new frame.
//
// What it shows is built in layers: the stored pose, a clip's frame, the pins, then the drags.
class LiveRig {
 public:
  LiveRig(Version version, const Archive& archive, deform::SolverCache& solvers,
          const Clock& clock);

  [[nodiscard]] Feed& feed() { return feed_; }

  // The one path for durable changes: validate, compute, append to the journal, publish.
  Receipt change(const Command& command, v1::ChangeKind kind, const Compute& compute);

  // Drag, in drag.h, is the way to call these.
  std::uint64_t begin_drag(const std::string& user);
  v1::DragResponse step_drag(std::uint64_t id, v1::DragRequest step,
                             const ik::Cancelled& cancelled);
  v1::DragResponse commit_drag(std::uint64_t id);
  v1::DragResponse cancel_drag(std::uint64_t id);

  // The latest state, moved on to the present if a clip is playing.
  std::shared_ptr<const Snapshot> present();

  // The same without waiting. Returns whether anyone needs the frames that follow.
  bool tick();

  // Registry::with_rig() is the way to call these.
  using Control = std::function<void(Player& player, const Snapshot& now)>;
  using Finish = std::function<std::optional<Draft>(const Snapshot& now, Recorder& recorder)>;
  std::shared_ptr<const Snapshot> control(const Control& change);
  v1::Recording start_recording(const v1::StartRecordingRequest& request, const std::string& user);
  Receipt stop_recording(const Command& command, const Finish& finish);

 private:
  static void require_present(const Snapshot& now);

  // The caller of each of these holds `writer_`.
  Receipt change_locked(const Command& command, v1::ChangeKind kind, const Compute& compute);
  void follow_change(const Snapshot& now, const Version& next, v1::ChangeKind kind);
  std::shared_ptr<const Snapshot> catch_up();
  [[nodiscard]] Snapshot with_frame_stored(Snapshot snapshot) const;
  std::shared_ptr<const Snapshot> show_frame(const Snapshot& now, const Version& next);
  Receipt commit(const Snapshot& now, const Command& command, v1::ChangeKind kind, Draft draft,
                 std::optional<std::uint64_t> ended_drag = {});
  std::shared_ptr<const Snapshot> show(Version version, Pose pose);
  std::shared_ptr<const Snapshot> drop_drag(std::uint64_t id);

  const Archive& archive_;
  const Clock& clock_;
  Feed feed_;
  std::mutex writer_;
  DragSet drags_;
  Player player_;
  PinSolver pin_solver_;
  std::shared_ptr<const Pose> frame_;  // With the pins met. Null unless a clip drives the pose.
  std::optional<Recorder> recorder_;
};

}  // namespace rigcast::state
