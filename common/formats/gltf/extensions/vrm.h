#pragma once

#include <string>
#include <vector>

#include "common/formats/gltf/document.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// Gives the rig of a VRM 0.x or 1.0 avatar the file's own bone map and its credit, and warns of the
// rest. A map that makes no body is left out. `nodes` has an entry for each of the file's nodes,
// null for those outside the scene. It does nothing for other glTF files.
void read_vrm(const tinygltf::Model& model, const std::vector<const Node*>& nodes, Rig& rig,
              const std::string& name, Sources& sources);

}  // namespace rigcast::formats
