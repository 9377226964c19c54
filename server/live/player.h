#pragma once

#include <memory>
#include <optional>
#include <string>

#include "animation/blending.h"
#include "rigcast/v1/playback_service.pb.h"
#include "state/frame_clock.h"

namespace rigcast::state {

// Throws, naming it, for an unknown clip or node or a bad weight.
Mix read_mix(const Skeleton& skeleton, const std::string& clip,
             const google::protobuf::RepeatedPtrField<v1::ClipLayer>& layers, bool loop);

// Which clip a rig shows, and how far it has got. playback_service.proto says what each control
// does; one that throws changes nothing. Only the rig's writer calls.
class Player {
 public:
  // `shown` is what to fade from.
  void play(const v1::PlayRequest& request, const Skeleton& skeleton, const Pose& shown);
  void update(const v1::UpdatePlaybackRequest& request, const Skeleton& skeleton);
  void stop();

  // Pauses, and leaves the pose to whoever has just set it.
  void yield();

  // Goes on with a new structure, or stops if that lacks the clip.
  void follow(const Skeleton& skeleton);

  // Whether that gave a new frame.
  bool advance_to(Frames frame);

  [[nodiscard]] bool playing() const { return cue_ && cue_->settings.playing(); }
  [[nodiscard]] bool drives_pose() const { return cue_ && !cue_->settings.posed(); }

  // The present frame, over the stored pose. Needs drives_pose().
  [[nodiscard]] Pose sample(const Contents& stored) const;

  // Null if there is no clip.
  [[nodiscard]] std::shared_ptr<const v1::Playback> status() const;

 private:
  struct Cue {
    v1::Playback settings;  // Its `time` is where the clip was at the last control.
    Mix mix;
    Frames run{};  // Since then.

    // It counts on through the laps of a loop.
    [[nodiscard]] double time_s() const;
    [[nodiscard]] bool at_end() const;
    void rebase(double time_s);
    void bind(const Skeleton& skeleton);
  };

  struct Fade {
    std::optional<Cue> running;  // What is fading out, if it moves;
    Pose still;                  // otherwise this.
    double duration_s = 0;
    Frames run{};
  };

  std::optional<Cue> cue_;
  std::optional<Fade> fade_;
  Frames frame_{};
};

}  // namespace rigcast::state
