#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "rigcast/v1/stream_service.pb.h"
#include "server/live/drag_set.h"
#include "server/live/feed.h"
#include "server/live/marker_set.h"
#include "server/live/playback/player.h"
#include "server/live/playback/recorder.h"
#include "server/live/streams/stream_set.h"
#include "server/live/watched_lists.h"
#include "server/rigs/history/archive.h"
#include "server/rigs/pins.h"

namespace rigcast::state {

// The state under one name: a rig, or its absence before it is loaded or after it is deleted. It
// has one writer at a time. Readers go to the feed, and wait for the writer only when a playing
// clip is due a new frame, and then briefly.
//
// What it shows is built in layers: the stored pose, a clip's frame, the pins, the drags, then
// the streams of joint states. No layer sees the streams, so none can carry them into storage.
class LiveRig {
 public:
  // `sequence` is where it stood when it was last in memory, if it has been.
  LiveRig(Version version, std::uint64_t sequence, const Archive& archive,
          deform::SolverCache& solvers, MarkerQuota& marker_quota, const Clock& clock);

  [[nodiscard]] Feed& feed() { return feed_; }
  [[nodiscard]] std::uint64_t epoch() const { return feed_.latest()->epoch; }

  // The one path for durable changes: validate, compute, append to the journal, publish.
  Receipt change(const Command& command, v1::ChangeKind kind, const Compute& compute);

  // Drag, in drag.h, is the way to call these.
  std::uint64_t begin_drag(const std::string& user);
  v1::DragResponse step_drag(std::uint64_t id, v1::DragRequest step,
                             const ik::Cancelled& cancelled);
  v1::DragResponse commit_drag(std::uint64_t id);
  v1::DragResponse cancel_drag(std::uint64_t id);

  // JointStream, in streams/joint_stream.h, is the way to call these.
  std::uint64_t begin_stream(const std::string& user);
  v1::StreamJointStatesResponse show_stream(std::uint64_t id, JointState state, bool keep);
  void mark_stream_quiet(std::uint64_t id);
  void end_stream(std::uint64_t id);

  // The latest state, moved on to the present if a clip is playing.
  std::shared_ptr<const Snapshot> present();

  // The same without waiting. Returns needs_frames().
  bool tick();

  // Whether a clip plays to a watcher or a recording.
  [[nodiscard]] bool needs_frames() const;

  // Whether a frame may take long enough to hold up others on the same thread.
  [[nodiscard]] bool has_slow_frames() const { return slow_frames_; }

  // Registry::with_rig() is the way to call these.
  using Control = std::function<void(Player& player, const Snapshot& now)>;
  using Finish = std::function<std::optional<Draft>(const Snapshot& now, Recorder& recorder)>;
  std::shared_ptr<const Snapshot> control(const Control& change);
  v1::Recording start_recording(const v1::StartRecordingRequest& request, const std::string& user);
  Receipt stop_recording(const Command& command, const Finish& finish);
  std::shared_ptr<const Snapshot> update_markers(const v1::UpdateMarkersRequest& request,
                                                 const std::string& user);

 private:
  static void require_present(const Snapshot& now);

  // The caller of each of these holds `writer_`.
  Receipt change_locked(const Command& command, v1::ChangeKind kind, const Compute& compute);
  void follow_change(const Snapshot& now, const Version& next, const v1::Change& change);
  std::shared_ptr<const Snapshot> catch_up();  // Gives latest_without_streams().
  [[nodiscard]] std::shared_ptr<const Snapshot> latest_without_streams() const;
  // For changes that save the pose which is shown, such as a named pose or a key.
  [[nodiscard]] Snapshot latest_with_streams_in_limits() const;
  [[nodiscard]] Snapshot with_frame_stored(Snapshot snapshot) const;
  [[nodiscard]] Snapshot with_frame_shapes(Snapshot snapshot) const;
  std::shared_ptr<const Snapshot> show_frame(const Snapshot& now, const Version& next);
  Receipt commit(const Snapshot& now, const Command& command, v1::ChangeKind kind, Draft draft,
                 std::optional<std::uint64_t> ended_drag = {});
  std::shared_ptr<const Snapshot> show(Version version, Pose pose);
  std::shared_ptr<const Snapshot> show_again();
  std::shared_ptr<const Snapshot> drop_drag(std::uint64_t id);

  const Archive& archive_;
  const Clock& clock_;
  MarkerSet markers_;
  Feed feed_;
  std::timed_mutex writer_;
  std::atomic<bool> slow_frames_ = false;
  PinCache stored_pins_;
  DragSet drags_;
  WatchedLists lists_;
  Player player_;
  PinSolver pin_solver_;
  std::shared_ptr<const Pose> frame_;  // With the pins met. Null unless a clip drives the pose.
  std::shared_ptr<const Items>
      frame_items_;  // With the frame's mesh shapes. Null unless it has some.
  std::optional<Recorder> recorder_;
  StreamSet streams_;
  // The very object that is shown, unless there are streams.
  std::shared_ptr<const Pose> pose_under_streams_ = feed_.latest()->pose;
};

}  // namespace rigcast::state
