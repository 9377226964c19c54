#pragma once

#include <span>

#include <functional>
#include "common/kinematics/skeleton.h"

// Changing the pins of a motion that has full names.
namespace rigcast {

// Replaces the pin of its name. One with no name gets its node's, numbered if that is taken.
void set_pin(Motion& motion, ClipPin pin);

void remove_pin(Motion& motion, const std::string& name);

// For a key that has just been set from `pose`: makes the pins agree with it. Those that the pose
// does not meet are cut back to the keys on either side. Each of `held` that the pose meets then
// holds at that time, and on to either neighbouring key at which a like pin holds.
void hold_pins_at_key(Motion& motion, const Skeleton& skeleton, const Pose& pose, double time_s,
                      std::span<const ClipPin> held);

// Makes a change that moves the keys at `times_s` by `shift_s`, or deletes some. A pin
// that ran from key to key then holds between the same keys, in whatever order they have come.
void retime_with_pins(Motion& motion, std::span<const double> times_s, double shift_s,
                      const std::function<void()>& change);

// For keys that have just been pasted: does the same with the clip's own pins, so that a foot which
// stands at a key and at its copy stays pinned in between. Pins that the keys never met are spared.
void carry_pins_to_keys(Motion& motion, const Skeleton& skeleton, std::span<const double> times_s);

// The keys alone, over the rest pose. Tracks that do not fit the skeleton are passed over.
Pose keyed_pose(const Skeleton& skeleton, const Motion& motion, double time_s);

}  // namespace rigcast
