#pragma once

#include <optional>

#include "common/humanoid/body/figure.h"

// Two ways to find the arms and legs. Each fills in those twelve roles, and no others.
namespace rigcast::humanoid {

// Roles that it cannot find stay empty.
BoneMap limbs_by_names(const Figure& figure);

// The same, with the names of fixed links too: a hand without a wrist, or a link below its pivot.
BoneMap limbs_by_link_names(const Figure& figure);

// MJCF puts a joint that is off its body's origin on a node JOINT_frame, and fixes the body's node
// below that. For such a body this is the joint's node, and for any other node the node itself.
int pivot_of(const Skeleton& skeleton, int node);

// Looks for two pairs of like limbs, one of which hangs from the lower end of a trunk.
std::optional<BoneMap> limbs_by_shape(const Figure& figure);

}  // namespace rigcast::humanoid
