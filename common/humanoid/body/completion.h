#pragma once

#include "common/humanoid/body/figure.h"

namespace rigcast::humanoid {

// Finds a role other than the limbs' from those before it in all_roles() and the limbs, which must
// have no fault. -1 if the body has no such bone.
int find_other_bone(const Figure& figure, const BoneMap& map, Role role);

}  // namespace rigcast::humanoid
