#pragma once

#include <vector>

#include "common/formats/gltf/document.h"
#include "common/model/shape.h"

namespace rigcast::formats {

// The shapes of a node that has a mesh: one, or one for each instance that EXT_mesh_gpu_instancing
// gives. They share the mesh's data. `room` is how many more primitives the file may place.
std::vector<Shape> gltf_instances(const tinygltf::Model& model, const tinygltf::Node& node,
                                  MeshShape mesh, std::size_t& room);

}  // namespace rigcast::formats
