#pragma once

#include <string>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// The hierarchy, and one clip or else the pose.
std::string write_bvh(ExportJob& job);

}  // namespace rigcast::formats
