#pragma once

#include <Eigen/Core>

namespace rigcast {

// The matrix that takes v to axis.cross(v).
inline Eigen::Matrix3d cross_matrix(const Eigen::Vector3d& axis) {
  Eigen::Matrix3d matrix;
  matrix << 0, -axis.z(), axis.y(), axis.z(), 0, -axis.x(), -axis.y(), axis.x(), 0;
  return matrix;
}

}  // namespace rigcast
