#pragma once

#include <string>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// The links and joints, with their meshes and textures in a folder beside them.
std::string write_urdf(ExportJob& job);

}  // namespace rigcast::formats
