#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/sources.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// A node for each link, bearing the joint that leads to it. Meshes and textures have their resolved
// names and no data.
Rig read_urdf(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
