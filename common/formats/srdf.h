#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/formats/named_state.h"
#include "common/kinematics/skeleton.h"

// SRDF, the file in which MoveIt keeps what a URDF does not say.
namespace rigcast::formats {

inline constexpr std::size_t kMaxSrdfBytes = std::size_t{2} << 20;

// Adds the excluded pairs to the robot that the file is for: the rig itself or one of its parts,
// whichever has most of its names. Returns the group states, once for each instance of that robot.
// `skeleton` is the rig's. Throws for a file that is damaged, or is for another robot.
std::vector<NamedState> apply_srdf(const std::string& name, std::string_view bytes,
                                   const Skeleton& skeleton, Rig& rig,
                                   std::vector<std::string>& warnings);

}  // namespace rigcast::formats
