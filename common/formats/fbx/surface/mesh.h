#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/formats/fbx/surface/materials.h"
#include "common/model/mesh.h"

namespace rigcast::formats::fbx {

// A geometry as triangles, with a primitive for each material that it uses.
struct Surface {
  Mesh mesh;
  std::vector<std::string> materials;  // For each primitive. Empty is none.
  // For each primitive, the control point of each vertex. Skins and morphs go by those.
  std::vector<std::vector<std::uint32_t>> points;
  std::size_t point_count = 0;
};

// The geometry's faces number their materials within `materials`, which are its model's.
Surface read_surface(const Object& geometry, std::span<const MaterialUse* const> materials,
                     Job& job);

}  // namespace rigcast::formats::fbx
