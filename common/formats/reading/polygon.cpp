#include "common/formats/reading/polygon.h"

#include <Eigen/Geometry>
#include <algorithm>

namespace rigcast::formats {
namespace {

// The corners as they are seen along the polygon's normal, from where they run counter-clockwise.
std::vector<Eigen::Vector2d> flattened_polygon(std::span<const Eigen::Vector3f> corners) {
  const auto from_first = [&](std::size_t i) -> Eigen::Vector3d {
    return corners[i].cast<double>() - corners[0].cast<double>();
  };
  Eigen::Vector3d normal = Eigen::Vector3d::Zero();
  for (std::size_t i = 2; i < corners.size(); ++i) normal += from_first(i - 1).cross(from_first(i));
  int along = 0;
  normal.cwiseAbs().maxCoeff(&along);
  const int u = (along + (normal[along] < 0 ? 2 : 1)) % 3;
  const int v = 3 - along - u;
  std::vector<Eigen::Vector2d> flat;
  flat.reserve(corners.size());
  for (const Eigen::Vector3f& corner : corners) flat.emplace_back(corner[u], corner[v]);
  return flat;
}

// Above 0 if the path turns left at b.
double left_turn(const Eigen::Vector2d& a, const Eigen::Vector2d& b, const Eigen::Vector2d& c) {
  return (b.x() - a.x()) * (c.y() - b.y()) - (b.y() - a.y()) * (c.x() - b.x());
}

class OutlineClipper {
 public:
  explicit OutlineClipper(std::vector<Eigen::Vector2d> points)
      : points_(std::move(points)), previous_(points_.size()), next_(points_.size()) {
    const std::size_t count = points_.size();
    for (std::size_t i = 0; i < count; ++i) {
      previous_[i] = (i + count - 1) % count;
      next_[i] = (i + 1) % count;
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (turn_at(i) < 0 || is_repeated(i)) reflex_.push_back(i);
    }
  }

  std::vector<std::size_t> clip(std::size_t at) && {
    std::vector<std::size_t> triangles;
    triangles.reserve(3 * (points_.size() - 2));
    // A polygon that crosses itself or has no area runs out of ears. The rest of it becomes a fan.
    bool has_ears = true;
    std::size_t misses = 0;
    for (std::size_t left = points_.size(); left >= 3; at = next_[at]) {
      if (left > 3 && has_ears && !is_ear(at)) {
        has_ears = ++misses < left;
        continue;
      }
      triangles.insert(triangles.end(), {previous_[at], at, next_[at]});
      next_[previous_[at]] = next_[at];
      previous_[next_[at]] = previous_[at];
      if (has_ears)
        std::erase_if(reflex_, [&](std::size_t i) { return i == at || turn_at(i) > 0; });
      misses = 0;
      --left;
    }
    return triangles;
  }

 private:
  [[nodiscard]] double turn_at(std::size_t i) const {
    return left_turn(points_[previous_[i]], points_[i], points_[next_[i]]);
  }

  // Its turn is hidden until its twin is gone.
  [[nodiscard]] bool is_repeated(std::size_t i) const {
    return points_[i] == points_[previous_[i]] || points_[i] == points_[next_[i]];
  }

  // If any corner lies within a convex corner's triangle, a reflex one does.
  [[nodiscard]] bool is_ear(std::size_t at) const {
    const Eigen::Vector2d& a = points_[previous_[at]];
    const Eigen::Vector2d& b = points_[at];
    const Eigen::Vector2d& c = points_[next_[at]];
    if (is_repeated(at)) return true;
    return turn_at(at) > 0 && std::ranges::none_of(reflex_, [&](std::size_t i) {
             const Eigen::Vector2d& p = points_[i];
             // The two sides of a bridge to a hole share their ends.
             if (p == a || p == b || p == c) return false;
             return left_turn(a, b, p) >= 0 && left_turn(b, c, p) >= 0 && left_turn(c, a, p) >= 0;
           });
  }

  std::vector<Eigen::Vector2d> points_;
  std::vector<std::size_t> previous_;
  std::vector<std::size_t> next_;
  std::vector<std::size_t> reflex_;
};

// Along the shorter diagonal, unless that one runs outside.
std::vector<std::size_t> triangulate_quad(std::span<const Eigen::Vector3f> corners) {
  const std::vector<Eigen::Vector2d> p = flattened_polygon(corners);
  const auto is_inside = [&](std::size_t i) {
    return left_turn(p[i], p[i + 1], p[i + 2]) >= 0 &&
           left_turn(p[i + 2], p[(i + 3) % 4], p[i]) >= 0;
  };
  const bool is_shorter =
      (corners[2] - corners[0]).squaredNorm() < (corners[3] - corners[1]).squaredNorm();
  if (is_inside(0) == is_inside(1) ? is_shorter : is_inside(0)) return {0, 1, 2, 0, 2, 3};
  return {0, 1, 3, 1, 2, 3};
}

}  // namespace

std::vector<std::size_t> triangulate_polygon(std::span<const Eigen::Vector3f> corners) {
  if (corners.size() == 3) return {0, 1, 2};
  if (corners.size() == 4) return triangulate_quad(corners);
  return OutlineClipper(flattened_polygon(corners)).clip(1);
}

}  // namespace rigcast::formats
