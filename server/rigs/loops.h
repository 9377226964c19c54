#pragma once

#include "common/kinematics/skeleton.h"
#include "server/rigs/contents.h"

// A stored pose always has its loops closed.
namespace rigcast::state {

// The rest pose, with the passive joints moved to close the loops. Refuses a loop that cannot.
Pose closed_rest_pose(const Skeleton& skeleton);

// `after`, whose pose or structure may differ from `before`'s, with its loops closed. Throws if a
// new pose cannot close them, or a new structure cannot at rest.
Contents with_closed_loops(const Contents& before, Contents after);

}  // namespace rigcast::state
