#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "viewer/scene/posed_scene.h"
#include "viewer/session/shot/clip_stage.h"

namespace rigcast::viewer {

// The scenes of a clip or, without one, of a pose.
class Film {
 public:
  using FindColliding = std::function<std::vector<int>(const Pose&)>;

  Film(client::MirrorState state, std::optional<std::string> clip, Display display,
       FindColliding find_colliding = {});

  [[nodiscard]] const Range& span_s() const { return span_s_; }
  // The clip's last instant is left out, so that a cycle loops without a stutter.
  [[nodiscard]] int frame_count(double fps) const;
  // What the pictures will lack.
  std::vector<std::string> warnings();

  PosedScene at(double time_s);
  // The pose that at() has last shown.
  [[nodiscard]] const Pose& pose() const { return pose_; }
  // The first frame, but with bounds and a ground that suit the whole clip.
  PosedScene whole_motion();

 private:
  client::MirrorState state_;
  std::optional<std::string> clip_;
  Display display_;
  FindColliding find_colliding_;
  Range span_s_{0, 0};
  ClipStage stage_;
  Scene scene_;
  Pose pose_;
};

}  // namespace rigcast::viewer
