#pragma once

#include <cstdint>
#include <vector>

#include "common/model/mesh.h"

namespace rigcast::viewer {

// Fewer triangles over the same vertices, which stray from the surface by about `relative_error`
// times the longest side of its box. `triangles` must have normals. Unless `keep_seams` is set,
// vertices in one place may stand in for each other.
std::vector<std::uint32_t> coarse_indices(const Primitive& triangles, double relative_error,
                                          bool keep_seams);

}  // namespace rigcast::viewer
