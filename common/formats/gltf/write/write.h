#pragma once

#include <string>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// Binary glTF 2.0, with the joints baked to node animation.
std::string write_glb(ExportJob& job);

}  // namespace rigcast::formats
