#pragma once

#include <optional>

#include "common/collision/geometry/solid.h"

// Two solids in one frame. `guess` is roughly the way from `b` to `a`, and only saves time.
namespace rigcast::collision {

struct GapQuery {
  double margin = 0;  // Solids this near, or nearer, collide.
  double enough = 0;  // A larger gap need not be proved. At least `margin`.
};

// A proved lower bound on the distance. It is at or below the margin only if the solids collide, to
// within rounding. Short of `enough`, it is a fair share of the true gap or of the solids' size.
double proved_gap(const Solid& a, const Solid& b, const Eigen::Vector3d& guess,
                  const GapQuery& query);

// The same by convex hulls alone, which is far quicker. Nothing if it would take the triangles.
std::optional<double> proved_gap_of_hulls(const Solid& a, const Solid& b,
                                          const Eigen::Vector3d& guess, const GapQuery& query);

// The distance or the depth. It may give up, with an infinite distance, beyond `cutoff`.
// In a concave mesh the depth is that of its deepest triangle within the other solid's hull.
Separation separation(const Solid& a, const Solid& b, const Eigen::Vector3d& guess,
                      double cutoff = HUGE_VAL);

}  // namespace rigcast::collision
