#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <set>
#include "viewer/session/session.h"
#include "viewer/session/shot/clip_stage.h"

namespace rigcast::viewer {

// A node's way through a clip, in the world.
struct Trail {
  std::vector<Eigen::Vector3d> path;
  std::vector<Eigen::Vector3d> keys;
};

// The clip and the time that the timeline is at. These are the server's playback, which all viewers
// share, unless this one is looking at a frame alone.
class Playhead {
 public:
  explicit Playhead(Session& session) : session_(session) {}

  // Gives what to show for the server's state.
  std::shared_ptr<const client::MirrorState> follow(
      std::shared_ptr<const client::MirrorState> state);
  // Whether follow() would now give something else for the same state.
  bool take_change() { return std::exchange(changed_, false); }

  [[nodiscard]] const std::string& clip() const { return clip_; }  // Empty if the rig has none.
  // Whether keys may go into it: it was chosen in this window, or was started in one.
  [[nodiscard]] bool is_chosen() const;
  void choose(const std::string& clip);
  // Turns to a clip once it exists.
  void await(const std::string& clip) { awaited_ = clip; }

  // The server is playing the clip, or is paused in it.
  [[nodiscard]] bool is_active() const;
  [[nodiscard]] bool is_playing() const { return is_active() && state_->playback->playing(); }
  // The rig shows a pose that someone has made since, and not the clip's frame.
  [[nodiscard]] bool is_posed() const { return is_active() && state_->playback->posed(); }
  [[nodiscard]] bool is_posed_by_us() const;
  [[nodiscard]] double time_s() const;
  void seek(double time_s);
  void step(int frames);
  void play_or_pause();
  void stop();
  // Keeps the seeks that are waiting from being skipped for later ones.
  void insist_on_seeks() { seeks_ = std::make_shared<std::atomic<int>>(0); }
  // Pauses the server at a moment, once the calls before it are done.
  void show(const std::string& clip, double time_s);

  [[nodiscard]] bool is_alone() const { return own_time_s_.has_value(); }
  void set_alone(bool alone);

  [[nodiscard]] double fps() const { return fps_; }
  void set_fps(double fps) { fps_ = fps; }
  [[nodiscard]] bool loops() const { return loops_; }
  void set_loops(bool loops);
  [[nodiscard]] bool mutes_pins() const { return mutes_pins_; }
  void set_mutes_pins(bool mutes);

  // Empty unless the clip is showing.
  const Trail& trail(int node);

 private:
  void follow_clip();
  [[nodiscard]] const SkeletonClip& current_clip() const;
  [[nodiscard]] bool would_wipe_a_colleagues_pose() const;

  Session& session_;
  std::shared_ptr<const client::MirrorState> state_ = std::make_shared<client::MirrorState>();
  std::optional<ClipStage> stage_;
  std::string clip_;
  std::set<std::string> chosen_;
  std::optional<double> stopped_at_s_;
  std::string awaited_;
  std::string last_played_;
  std::optional<double> own_time_s_;
  bool changed_ = false;
  double fps_ = 30;
  bool loops_ = true;
  bool mutes_pins_ = false;

  // A seek counts from when it is asked for, so that quick steps add up.
  std::optional<double> sought_s_;
  Session::Clock::time_point sought_until_;
  // Counts seeks, so that one which is overtaken while it waits can be skipped.
  std::shared_ptr<std::atomic<int>> seeks_ = std::make_shared<std::atomic<int>>(0);

  Trail trail_;
  std::pair<std::string, int> trail_subject_;
};

// Such as "clip2".
std::string unused_clip_name(const Skeleton& skeleton, const char* stem);

}  // namespace rigcast::viewer
