#pragma once

#include <span>
#include <vector>

#include "common/formats/import_options.h"
#include "common/formats/urdf/read_warnings.h"
#include "common/model/joint.h"

namespace rigcast::formats {

// A joint for each element, with its limits, and with its mimic if that is sound. The elements are
// all of a robot's joints, and their names differ.
std::vector<Joint> read_urdf_joints(std::span<const UrdfElement> elements,
                                    const ImportOptions& options, const UrdfWarnings& warnings);

}  // namespace rigcast::formats
