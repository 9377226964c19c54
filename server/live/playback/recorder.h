#pragma once

#include <memory>
#include <string>

#include <set>
#include <vector>
#include "common/animation/take.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "server/live/playback/frame_clock.h"

namespace rigcast::state {

// Keeps every pose that a rig shows, the last of each frame. Only the rig's writer calls.
class Recorder {
 public:
  Recorder(const v1::StartRecordingRequest& request, const std::string& user, const Snapshot& now,
           Time time);

  void add(const Snapshot& shown);

  // From the start until `time`.
  [[nodiscard]] Motion motion(Time time);

  [[nodiscard]] const std::shared_ptr<const v1::Recording>& status() const { return status_; }
  [[nodiscard]] bool may_replace() const { return may_replace_; }
  // Of what has happened that a clip of joint values cannot replay.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  void note_reparented(const Skeleton& next);
  void hold_until(Frames frame);

  Take take_;
  std::shared_ptr<const v1::Recording> status_;
  bool may_replace_;
  std::shared_ptr<const Structure> structure_;
  std::shared_ptr<const Pose> last_pose_;
  std::shared_ptr<const v1::DeformationList> first_shapes_;
  std::set<std::string> reparented_;
  bool has_deformed_ = false;
  Frames first_frame_;
  Frames last_frame_{};  // Counted from the first.
};

}  // namespace rigcast::state
