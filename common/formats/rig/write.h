#pragma once

#include <string>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// The description and the pose, with the meshes and textures in a folder beside it.
std::string write_rig(ExportJob& job);

}  // namespace rigcast::formats
