#pragma once

#include <optional>

#include "common/humanoid/body/figure.h"

// Two ways to find the arms and legs. Each fills in those twelve roles, and no others.
namespace rigcast::humanoid {

// Roles that it cannot find stay empty.
BoneMap limbs_by_names(const Figure& figure);

// Looks for two pairs of like limbs, one of which hangs from the lower end of a trunk.
std::optional<BoneMap> limbs_by_shape(const Figure& figure);

}  // namespace rigcast::humanoid
