#pragma once

#include <string>

#include "common/kinematics/skeleton.h"

namespace rigcast::viewer {

// What most of the nodes' names begin with, up to a separator, such as "mixamorig:". It is empty
// where two nodes would look alike without it.
std::string shared_prefix(const Skeleton& skeleton);

}  // namespace rigcast::viewer
