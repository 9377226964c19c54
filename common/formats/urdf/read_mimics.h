#pragma once

#include <span>

#include "common/formats/urdf/read_warnings.h"
#include "common/model/joint.h"

namespace rigcast::formats {

// Gives each joint the <mimic> of its element. One that cannot be followed is left out, and one
// that takes its joint beyond that joint's own limits is kept; both get a warning.
void read_urdf_mimics(std::span<const UrdfElement> elements, std::span<Joint> joints,
                      const UrdfWarnings& warnings);

}  // namespace rigcast::formats
