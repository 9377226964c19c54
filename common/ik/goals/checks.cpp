#include "common/ik/goals/checks.h"

#include "common/base/error.h"
#include "common/model/validate.h"

namespace rigcast::ik {

void require_ratio(double ratio, std::string_view what) {
  constexpr double kWidestRatio = 1e6;
  if (!(ratio >= 1 / kWidestRatio && ratio <= kWidestRatio)) {
    refuse("{} is {}; it must be from 1e-6 to 1e6", what, ratio);
  }
}

void require_not_negative(double number, std::string_view what) {
  if (!(number >= 0)) refuse("{} is {}; it must not be negative", what, number);
}

void require_point(const Eigen::Vector3d& point, std::string_view what) {
  require_finite({point.data(), 3}, what);
}

void require_direction(const Eigen::Vector3d& direction, std::string_view what) {
  require_point(direction, what);
  if (direction.squaredNorm() < 1e-200) refuse("{} is zero, and so points nowhere", what);
}

void require_node_or_none(const Skeleton& skeleton, int node) {
  if (node < -1 || node >= std::ssize(skeleton.nodes)) refuse("the rig has no node {}", node);
}

}  // namespace rigcast::ik
