#pragma once

#include "common/kinematics/skeleton.h"

namespace rigcast {

// The clip's motion, with full names and no pins. The joints that the pins move get linear keys, so
// close together that the pins hold between them too. Joints that the clip leaves alone are at
// rest.
Motion solve_pins(const Skeleton& skeleton, const SkeletonClip& clip);

// Where a pin's node is in a pose, in the pin's own terms: it replaces the pin's targets.
ClipPin pin_as_posed(const Skeleton& skeleton, const Pose& pose, ClipPin pin);

}  // namespace rigcast
