#pragma once

#include "common/collision/geometry/convex.h"

// The distance between two convex sets, by the Gilbert-Johnson-Keerthi algorithm.
namespace rigcast::collision {

// The search ends as soon as any of these holds, or else when it has converged.
struct GjkStop {
  double proved_above = HUGE_VAL;  // The lower bound has passed this.
  double found_within = 0;         // Two points are this near.
  double share =
      1;  // The lower bound has come this share of the way from `found_within` to the upper.
};

struct GjkResult {
  // The gap of a separating plane, less what rounding could account for. Only this is a proof: it
  // stays at or below 0 wherever the search stalls, degenerates or runs out of iterations.
  double lower_bound = -HUGE_VAL;
  double upper_bound = HUGE_VAL;  // The distance between two of the sets' points.
};

// `guess` is roughly the way from `b` to `a`, of any length. Neither may be a half-space.
GjkResult gjk(const Convex& a, const Convex& b, const Eigen::Vector3d& guess, const GjkStop& stop);

// The same, with the two points. They mean nothing if the sets overlap but for their rounding.
GjkResult gjk(const Convex& a, const Convex& b, const Eigen::Vector3d& guess, const GjkStop& stop,
              Separation& nearest);

// The distance or, if they overlap, the depth: how far `a` must move along the normal to come free.
// That is the least such way among those that a local search from several directions finds.
Separation separation(const Convex& a, const Convex& b, const Eigen::Vector3d& guess);

}  // namespace rigcast::collision
