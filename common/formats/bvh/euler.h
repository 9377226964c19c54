#pragma once

#include <Eigen/Core>
#include <array>

namespace rigcast::formats {

// Three different coordinate axes.
using AxisOrder = std::array<int, 3>;

// The angles a, b, c with rotation = turn(order[0], a) * turn(order[1], b) * turn(order[2], c). Of
// the many that do, those nearest to `near_rad`, so that a run of them has no jumps.
Eigen::Vector3d euler_angles_rad(const Eigen::Matrix3d& rotation, const AxisOrder& order,
                                 const Eigen::Vector3d& near_rad);

}  // namespace rigcast::formats
