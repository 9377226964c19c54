#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <vector>

namespace rigcast::collision {

// The convex hull of some points, kept for one question: which of them lies furthest in a
// direction.
//
// Directions are sorted into the cells of a cube's faces, and each cell lists every point that may
// be furthest for a direction in it. So the answer is exact, and takes a handful of dot products.
class Hull {
 public:
  // There must be at least one point. They may lie in a plane or on a line.
  explicit Hull(std::vector<Eigen::Vector3d> points);

  [[nodiscard]] const Eigen::Vector3d& support(const Eigen::Vector3d& direction) const {
    const int cell = cells_across_ == 0 ? 0 : cell_of(direction);
    std::uint32_t best = 0;
    double furthest = -HUGE_VAL;
    for (std::uint32_t at = cell_starts_[cell]; at < cell_starts_[cell + 1]; ++at) {
      const double height = points_[candidates_[at]].dot(direction);
      best = height > furthest ? candidates_[at] : best;
      furthest = std::max(height, furthest);
    }
    return points_[best];
  }

  [[nodiscard]] const std::vector<Eigen::Vector3d>& points() const { return points_; }

 private:
  [[nodiscard]] int cell_of(const Eigen::Vector3d& direction) const {
    const Eigen::Vector3d size = direction.cwiseAbs();
    const int axis =
        size.x() >= size.y() ? (size.x() >= size.z() ? 0 : 2) : (size.y() >= size.z() ? 1 : 2);
    if (!(size[axis] > 1e-300 && size.sum() < HUGE_VAL)) return 0;
    const double half = 0.5 * cells_across_;
    const auto index = [&](int other) {
      return std::min(static_cast<int>(half * (direction[other] / size[axis]) + half),
                      cells_across_ - 1);
    };
    const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    return (face * cells_across_ + index((axis + 1) % 3)) * cells_across_ + index((axis + 2) % 3);
  }

  void list_candidates(int face, int row, int column);

  std::vector<Eigen::Vector3d> points_;
  int cells_across_ = 0;  // Of each face. 0 keeps all points in one list.
  std::vector<std::uint32_t> cell_starts_;
  std::vector<std::uint32_t> candidates_;
};

}  // namespace rigcast::collision
