#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/sources.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// A character joint for each ROOT and JOINT, a plain node <joint>_end for each end site, and the
// motion, if it has any rows, as the clip "0".
Rig read_bvh(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
