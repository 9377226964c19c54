#pragma once

#include "common/kinematics/skeleton.h"

namespace rigcast {

// The nodes on either side of an elbow or knee. -1 is none.
struct LimbEnds {
  int upper_node = -1;  // The shoulder or hip.
  int lower_node = -1;  // The wrist or ankle.
};

// Fills in the ends that `given` leaves out, with the nearest ancestor and the first descendant
// that lie apart from `node` at rest.
LimbEnds limb_ends(const Skeleton& skeleton, int node, LimbEnds given = {});

}  // namespace rigcast
