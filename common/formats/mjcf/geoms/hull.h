#pragma once

#include <vector>

#include "common/model/mesh.h"

namespace rigcast::formats::mjcf {

// The triangles of the convex hull of these points, x y z for each. It has none if they enclose no
// volume.
Primitive convex_hull(std::vector<float> positions);

}  // namespace rigcast::formats::mjcf
