#include "common/formats/bvh/euler.h"

#include <Eigen/Geometry>
#include <cmath>
#include <numbers>

namespace rigcast::formats {

Eigen::Vector3d euler_angles_rad(const Eigen::Matrix3d& rotation, const AxisOrder& order,
                                 const Eigen::Vector3d& near_rad) {
  constexpr double kPi = std::numbers::pi;
  const auto [i, j, k] = order;
  const double parity = (i + 1) % 3 == j ? 1 : -1;

  // In gimbal lock any first angle will do. The others are taken from what it leaves, so they are
  // right however poorly it is determined.
  const bool locked = std::hypot(rotation(j, k), rotation(k, k)) < 1e-9;
  const double first = locked ? near_rad[0] : std::atan2(-parity * rotation(j, k), rotation(k, k));
  const Eigen::Matrix3d rest = Eigen::AngleAxisd(-first, Eigen::Vector3d::Unit(i)) * rotation;
  const double second = std::atan2(parity * rest(i, k), rest(k, k));
  const double third = std::atan2(parity * rest(j, i), rest(j, j));

  const auto step_to = [&](const Eigen::Vector3d& angles_rad) -> Eigen::Vector3d {
    return (angles_rad - near_rad).unaryExpr([](double x) { return std::remainder(x, 2 * kPi); });
  };
  const Eigen::Vector3d direct = step_to({first, second, third});
  const Eigen::Vector3d flipped = step_to({first + kPi, kPi - second, third + kPi});
  return near_rad + (direct.squaredNorm() <= flipped.squaredNorm() ? direct : flipped);
}

}  // namespace rigcast::formats
