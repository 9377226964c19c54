#include "viewer/session/shot/clip_stage.h"

#include "common/animation/sampling.h"
#include "common/kinematics/fk.h"
#include "common/wire/mesh/shape_keys.h"
#include "common/wire/pins/rig_pins.h"

namespace rigcast::viewer {

client::MirrorState ClipStage::at(client::MirrorState state, const std::string& clip,
                                  double time_s) {
  const SkeletonClip& played = played_.named(clip);
  sample_clip(played, time_s, state.pose);
  if (!played.source->motion.data->shapes.empty()) {
    wire::show_shapes(played, time_s, state.deformations);
    state.draped = draping_.follow(*skeleton_, state.deformations);
  }
  state.drags.Clear();
  state.joint_streams.Clear();
  state.playback.emplace();
  state.playback->set_clip(clip);
  state.playback->set_time(time_s);
  return state;
}

std::vector<Eigen::Vector3d> ClipStage::path(const Pose& pose, const std::string& clip, int node,
                                             std::span<const double> times_s) {
  std::vector<Eigen::Vector3d> places;
  places.reserve(times_s.size());
  Pose frame = pose;
  for (const double time_s : times_s) {
    sample_clip(played_.named(clip), time_s, frame);
    places.emplace_back(world_from_node(*skeleton_, frame, node).translation());
  }
  return places;
}

std::string ClipStage::warning(const client::MirrorState& state, const std::string& clip) {
  const bool is_muted = state.playback && state.playback->pins_muted();
  if (is_muted || !wire::rig_pins_change(*skeleton_, state.pins, played_.named(clip))) return "";
  return std::string(wire::kRigPinsAreLeftOut);
}

}  // namespace rigcast::viewer
