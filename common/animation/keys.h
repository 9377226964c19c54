#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"

// Changing the keys of a clip. Each function throws if it finds nothing to work on, and may then
// leave the motion half changed.
namespace rigcast {

// Times this close are the same key: people type 0.3333 for a third of a second.
inline constexpr double kSameKeyS = 1e-4;

// Of rising times, the nearest to `time_s` that lies within `reach_s` of it.
std::optional<double> key_near(std::span<const double> times_s, double time_s,
                               double reach_s = kSameKeyS);

// The full names of some joints. Empty means all.
using JointNames = std::set<std::string>;

// Throws, naming it, unless each is a joint with values of its own or the node of a deformable
// mesh.
void require_keyable(const Skeleton& skeleton, const JointNames& joints);

// A clip's motion with full joint names, which a part's own clip lacks.
Motion motion_of(const SkeletonClip& clip);

// `interpolation` applies to the whole of each track that gets a key.
void set_keys(Motion& motion, const Skeleton& skeleton, std::span<const double> pose, double time_s,
              const JointNames& joints, std::optional<Interpolation> interpolation);

// Adds or replaces one key. `values` must be as wide as the track's others.
void set_key(Track& track, double time_s, std::vector<double> values,
             std::optional<Interpolation> interpolation);

// The keys at those times, which must rise, with `shift_s` added. It has no pins.
Motion copy_keys(const Motion& motion, std::span<const double> times_s, double shift_s,
                 const JointNames& joints);
// Shapes must have the handles of the track that they join.
void paste_keys(Motion& motion, const Motion& keys);
// With no joints named, the ends of pins that lie on those keys move too.
void move_keys(Motion& motion, std::span<const double> times_s, double shift_s,
               const JointNames& joints);
void move_keys(Motion& motion, double time_s, double new_time_s, const JointNames& joints);
void delete_keys(Motion& motion, const Range& times_s, const JointNames& joints);
void delete_keys_at(Motion& motion, std::span<const double> times_s, const JointNames& joints);
void set_interpolation(Motion& motion, Interpolation interpolation, const JointNames& joints);

// Keeps the motion within `kept_s` as it is, and adds `shift_s` to its times.
void trim(Motion& motion, const Range& kept_s, double shift_s);

// Rising, each once.
std::vector<double> key_times_s(const Motion& motion, const JointNames& joints);

// Calls visit(joint, channel, where it lies in a pose) for each channel of each of these joints.
template <class Visit>
void for_each_channel(const Skeleton& skeleton, const JointNames& joints, Visit visit) {
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (joint.width == 0 || !(joints.empty() || joints.contains(joint.name))) continue;
    for (const Channel channel : {Channel::kValues, Channel::kTranslation, Channel::kRotation,
                                  Channel::kScale, Channel::kWeights}) {
      const Slice slice = channel_slice(joint, channel);
      if (slice.width > 0) visit(joint, channel, Slice{joint.offset + slice.offset, slice.width});
    }
  }
}

}  // namespace rigcast
