#pragma once

#include <optional>
#include <string>

#include "common/humanoid/body/figure.h"

// Whether a bone map makes anatomical sense. A fault is a message for the user.
namespace rigcast::humanoid {

// Of the twelve bones of the arms and legs.
std::optional<std::string> fault_of_limbs(const Figure& figure, const BoneMap& map);

// Of the others, once the limbs have no fault.
std::optional<std::string> fault_of_other_bones(const Figure& figure, const BoneMap& map);

// How far what hangs from the feet lies along a unit direction, in leg lengths. It is 0 where that
// is too little to tell which way the feet point.
double toe_lead(const Figure& figure, const BoneMap& map, const Eigen::Vector3d& direction);

}  // namespace rigcast::humanoid
