#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "common/formats/fbx/surface/mesh.h"

namespace rigcast::formats::fbx {

struct SkinBone {
  // Null stands for the mesh's own model, which carries the vertices that have no weight.
  const Object* model = nullptr;
  Eigen::Affine3d bone_from_node = Eigen::Affine3d::Identity();  // From the mesh's model, as bound.
};

// Gives the surface its skin weights, and returns the bones that they number. None if the geometry
// has no skin. Throws for a kind of skin that a rig would deform otherwise.
std::vector<SkinBone> read_skin(const Object& geometry, Surface& surface, Job& job);

}  // namespace rigcast::formats::fbx
