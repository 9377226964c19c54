#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/formats/reading/sources.h"
#include "common/kinematics/skeleton.h"

// A clip as a table: a row for each time, and a column for each number of each joint it moves.
namespace rigcast::formats {

inline constexpr std::string_view kTimeHeading = "time";
inline constexpr std::string_view kDegreesSuffix = " (deg)";

// Whether this one of the joint's numbers is an angle.
bool is_angle(const Joint& joint, int index);

// Each row becomes a key of a linear track for every channel that has columns.
Motion read_csv_clip(const std::string& name, std::string_view bytes, const Skeleton& skeleton,
                     Sources& sources);

}  // namespace rigcast::formats
