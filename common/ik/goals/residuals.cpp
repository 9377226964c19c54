#include "common/ik/goals/residuals.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace rigcast::ik {
namespace {

// An entry this near the edge of its slack still counts. Otherwise a goal that has been brought
// to the edge would drop out of the next step, be pushed over it, and come back, again and again.
constexpr double kSlackEdge = 1 - 1e-6;

}  // namespace

Eigen::Vector3d take_slack(const Eigen::Vector3d& slack, Eigen::Vector3d& residual) {
  Eigen::Vector3d counts;
  for (int i = 0; i < 3; ++i) {
    counts[i] = std::abs(residual[i]) < kSlackEdge * slack[i] ? 0 : 1;
    residual[i] -= std::clamp(residual[i], -slack[i], slack[i]);
  }
  return counts;
}

// With unit directions u and w an angle a apart about n, the residual is r = (a - slack) n, and
//   da = (n x w).dw - (n x u).du,    dn = ((n x w) n.du - (n x u) n.dw) / sin a.
TurnBetween turn_between(const Eigen::Vector3d& from, const Eigen::Vector3d& to, double slack_rad) {
  const double from_length = from.norm();
  const double to_length = to.norm();
  // With no direction to compare, nothing points at anything.
  if (!(from_length > 1e-150 && to_length > 1e-150)) {
    return {.residual = std::numbers::pi * Eigen::Vector3d::UnitX()};
  }
  const Eigen::Vector3d u = from / from_length;
  const Eigen::Vector3d w = to / to_length;
  const double sine = u.cross(w).norm();
  const double angle_rad = std::atan2(sine, u.dot(w));
  if (angle_rad < kSlackEdge * slack_rad) return {};

  const double excess_rad = std::max(angle_rad - slack_rad, 0.0);
  const Eigen::Vector3d n = sine > 1e-12 ? Eigen::Vector3d(u.cross(w) / sine) : u.unitOrthogonal();
  // Toward half a turn any axis will do, and the true rate of n grows without bound.
  constexpr double kMaxAxisRate = 100;
  const double axis_rate =
      angle_rad < 1e-9 ? 1 : std::min(excess_rad / std::max(sine, 1e-12), kMaxAxisRate);
  const Eigen::Vector3d past_u = n.cross(u);
  const Eigen::Vector3d past_w = n.cross(w);
  return {.residual = excess_rad * n,
          .by_from = (axis_rate * past_w * n.transpose() - n * past_u.transpose()) / from_length,
          .by_to = (n * past_w.transpose() - axis_rate * past_u * n.transpose()) / to_length};
}

}  // namespace rigcast::ik
