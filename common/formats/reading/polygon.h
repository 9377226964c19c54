#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <vector>

namespace rigcast::formats {

// Cuts a polygon of n corners, three or more, into n - 2 triangles that cover it and face as it
// does. It may be concave, and need not be quite flat. Returns three places in `corners` for each.
std::vector<std::size_t> triangulate_polygon(std::span<const Eigen::Vector3f> corners);

}  // namespace rigcast::formats
