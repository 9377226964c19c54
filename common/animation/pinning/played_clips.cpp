#include "common/animation/pinning/played_clips.h"

#include "common/animation/pinning/solve_pins.h"

namespace rigcast {

const SkeletonClip& PlayedClips::at(int index) {
  const SkeletonClip& keyed = skeleton_.clips[index];
  if (!keyed.source->motion.data || keyed.source->motion.data->pins.empty()) return keyed;
  const std::lock_guard lock(mutex_);
  if (const auto known = played_.find(index); known != played_.end()) return known->second.bound;
  const auto motion = std::make_shared<const Motion>(solve_pins(skeleton_, keyed));
  Played& played = played_[index];
  played.clip = {keyed.name, {.data = motion}};
  played.bound = {keyed.name, &played.clip};
  for (const Track& track : motion->tracks) {
    const SkeletonJoint& joint = skeleton_.joints[skeleton_.joint_index.at(track.joint)];
    const Slice slice = channel_slice(joint, track.channel);
    played.bound.targets.push_back({joint.offset + slice.offset, slice.width});
  }
  return played.bound;
}

}  // namespace rigcast
