#pragma once

#include <string>
#include <string_view>

#include "formats/sources.h"
#include "model/rig.h"

namespace rigcast::formats {

// A node for each link, bearing the joint that leads to it. Meshes and textures are named, not
// read.
Rig read_urdf(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
