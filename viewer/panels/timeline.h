#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "session/session.h"

namespace rigcast::viewer::panels {

// Plays, scrubs, keys and records clips. The server's playback is shared, so all watchers follow.
class Timeline {
 public:
  // A `narrow` one has only the play button and the track.
  void draw(Session& session, bool narrow);
  void play_or_pause(Session& session);

 private:
  void follow(const Session& session);
  [[nodiscard]] double now_s(const Session& session) const;
  [[nodiscard]] Range shown_span_s(const Session& session) const;

  void draw_clip_menu(Session& session);
  void draw_transport(Session& session, bool narrow);
  void draw_track(Session& session, float width);
  void draw_keying(Session& session);

  void seek(Session& session, double time_s);
  void set_key(Session& session);

  std::string clip_;     // Empty if the rig has none.
  std::string awaited_;  // A clip to turn to once it exists.
  bool cued_ = false;    // The server is playing `clip_`, or is paused in it.
  bool loop_ = true;
  std::optional<double> held_time_s_;

  std::shared_ptr<const Skeleton> keyed_skeleton_;
  std::string keyed_clip_;
  std::vector<double> key_times_s_;

  // Counts seeks, so that one which is overtaken while it waits can be skipped.
  std::shared_ptr<std::atomic<int>> seeks_ = std::make_shared<std::atomic<int>>(0);
};

}  // namespace rigcast::viewer::panels
