#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/animation/blending.h"
#include "rigcast/v1/playback_service.pb.h"
#include "server/live/playback/frame_clock.h"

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
  void yield(const std::string& user);

  // Goes on with a new structure, or stops if that lacks the clip.
  void follow(const Skeleton& skeleton);

  // Whether that gave a new frame.
  bool advance_to(Frames frame);

  [[nodiscard]] bool playing() const { return playhead_ && playhead_->settings.playing(); }
  [[nodiscard]] bool drives_pose() const { return playhead_ && !playhead_->settings.posed(); }

  // The present frame, over the stored pose. Needs drives_pose().
  [[nodiscard]] Pose sample(const Contents& stored) const;

  // The stored items with the main clip's mesh shapes at present. Null if it has none.
  [[nodiscard]] std::shared_ptr<const Items> sample_shapes(const Contents& stored) const;
  [[nodiscard]] bool mutes_pins() const { return playhead_ && playhead_->settings.pins_muted(); }

  // Null if there is no clip.
  [[nodiscard]] std::shared_ptr<const v1::Playback> status() const;

 private:
  struct Playhead {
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
    std::optional<Playhead> running;  // What is fading out, if it moves;
    Pose still;                       // otherwise this.
    double duration_s = 0;
    Frames run{};
  };

  std::optional<Playhead> playhead_;
  std::optional<Fade> fade_;
  Frames frame_{};
};

}  // namespace rigcast::state
