#include "common/collision/geometry/gjk.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>

namespace rigcast::collision {
namespace {

constexpr int kMaxGjkIterations = 64;
// Both are shares of the coordinates' size.
constexpr double kGjkRoundingShare = 1e-11;
constexpr double kGjkToleranceShare = 1e-9;

// Up to four points of the set of differences a - b, and the nearest to the origin that they span.
class Simplex {
 public:
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] const Eigen::Vector3d& nearest() const { return best_.point; }

  // Keeps only the corners that the new nearest point needs. False, with nothing changed, if the
  // corner brings it no nearer.
  bool add(const Eigen::Vector3d& on_a, const Eigen::Vector3d& difference) {
    const int last = count_;
    corners_[last] = difference;
    on_a_[last] = on_a;
    Face face = last == 0   ? corner(0)
                : last == 1 ? on_edge(1, 0)
                : last == 2 ? on_triangle(2, 1, 0)
                            : in_tetrahedron();
    if (last > 0 && !(face.point.squaredNorm() < best_.point.squaredNorm())) return false;
    best_ = face;
    count_ = 0;
    // Faces list their corners from the highest down.
    for (int at = face.count - 1; at >= 0; --at, ++count_) {
      corners_[count_] = corners_[face.corners[at]];
      on_a_[count_] = on_a_[face.corners[at]];
      best_.weights[count_] = face.weights[at];
    }
    return true;
  }

  [[nodiscard]] Eigen::Vector3d nearest_on_a() const {
    Eigen::Vector3d point = Eigen::Vector3d::Zero();
    for (int at = 0; at < count_; ++at) point += best_.weights[at] * on_a_[at];
    return point;
  }

 private:
  struct Face {
    Eigen::Vector3d point = Eigen::Vector3d::Zero();
    int count = 0;
    std::array<int, 3> corners{};
    std::array<double, 3> weights{};
  };

  static Face nearer(const Face& a, const Face& b) {
    return a.point.squaredNorm() <= b.point.squaredNorm() ? a : b;
  }

  [[nodiscard]] Face corner(int i) const { return {corners_[i], 1, {i}, {1}}; }

  [[nodiscard]] Face on_edge(int i, int j) const {
    const Eigen::Vector3d edge = corners_[j] - corners_[i];
    const double along = -corners_[i].dot(edge);
    const double length_squared = edge.squaredNorm();
    if (along <= 0) return corner(i);
    if (along >= length_squared) return corner(j);
    const double share = along / length_squared;
    return {corners_[i] + share * edge, 2, {i, j}, {1 - share, share}};
  }

  // Corner `i` is the new one. The edge without it was tried before, and cannot be nearer.
  [[nodiscard]] Face on_triangle(int i, int j, int k) const {
    const Eigen::Vector3d& apex = corners_[i];
    const Eigen::Vector3d to_j = corners_[j] - apex;
    const Eigen::Vector3d to_k = corners_[k] - apex;
    const Eigen::Vector3d normal = to_j.cross(to_k);
    const double area = normal.squaredNorm();
    const double of_j = to_k.cross(apex).dot(normal);
    const double of_k = apex.cross(to_j).dot(normal);
    if (!(of_j > 0 && of_k > 0 && of_j + of_k < area)) return nearer(on_edge(i, j), on_edge(i, k));
    const double per_area = 1 / area;
    return {normal * (normal.dot(apex) * per_area),
            3,
            {i, j, k},
            {1 - (of_j + of_k) * per_area, of_j * per_area, of_k * per_area}};
  }

  // An empty face at the origin says that the tetrahedron holds it.
  [[nodiscard]] Face in_tetrahedron() const {
    constexpr std::array<std::array<int, 3>, 3> kSides = {{{2, 1, 0}, {2, 0, 1}, {1, 0, 2}}};
    const Eigen::Vector3d& apex = corners_[3];
    Face best;
    for (const auto& [j, k, opposite] : kSides) {
      const Eigen::Vector3d normal = (corners_[j] - apex).cross(corners_[k] - apex);
      if (normal.dot(apex) * normal.dot(corners_[opposite] - apex) < 0) continue;
      const Face side = on_triangle(3, j, k);
      best = best.count == 0 ? side : nearer(best, side);
    }
    return best;
  }

  std::array<Eigen::Vector3d, 4> corners_;
  std::array<Eigen::Vector3d, 4> on_a_;
  int count_ = 0;
  Face best_;
};

GjkResult run_gjk(const Convex& a, const Convex& b, const Eigen::Vector3d& guess,
                  const GjkStop& stop, Simplex& simplex) {
  const double rounding = a.rounding + b.rounding;
  GjkResult result;
  Eigen::Vector3d way = guess.squaredNorm() > 1e-200 ? guess : Eigen::Vector3d::UnitZ();
  double length = way.norm();
  for (int iteration = 0; iteration < kMaxGjkIterations; ++iteration) {
    const Eigen::Vector3d on_a = a.support(-way);
    const Eigen::Vector3d on_b = b.support(way);
    const Eigen::Vector3d difference = on_a - on_b;
    const double size = on_a.lpNorm<1>() + on_b.lpNorm<1>() + rounding;
    const double gap = difference.dot(way) / length - rounding;
    result.lower_bound = std::max(result.lower_bound, gap - kGjkRoundingShare * size);
    if (result.lower_bound > stop.proved_above && !simplex.empty()) break;
    if (result.lower_bound - stop.found_within >
            stop.share * (result.upper_bound - stop.found_within) ||
        result.upper_bound - gap <= kGjkToleranceShare * size || !simplex.add(on_a, difference)) {
      break;
    }
    way = simplex.nearest();
    length = way.norm();
    result.upper_bound = length - rounding;
    if (result.lower_bound > stop.proved_above || result.upper_bound <= stop.found_within ||
        length <= kGjkRoundingShare * size) {
      break;
    }
  }
  return result;
}

// How far `a` must move along a unit vector until a plane parts the two.
double overlap_along(const Convex& a, const Convex& b, const Eigen::Vector3d& normal) {
  return (b.support(normal) - a.support(-normal)).dot(normal) + a.rounding + b.rounding;
}

// Moves `a` just clear along a normal, and takes the normal of the nearest points there. That one
// never needs a longer move, so repeating it descends to a local minimum of the depth.
Separation improve_way_out(const Convex& a, const Convex& b, const Eigen::Vector3d& normal,
                           double lift) {
  const Eigen::Vector3d shift = (overlap_along(a, b, normal) + lift) * normal;
  Convex moved = a;
  moved.frame.translation() += shift;
  Separation way_out;
  if (gjk(moved, b, normal, {}, way_out).lower_bound <= 0) way_out.normal = normal;
  way_out.distance = -overlap_along(a, b, way_out.normal);
  way_out.point_on_a -= shift;
  way_out.point_on_b = way_out.point_on_a - way_out.distance * way_out.normal;
  return way_out;
}

Separation penetration(const Convex& a, const Convex& b, const Eigen::Vector3d& guess) {
  constexpr int kRefinedStarts = 3;
  constexpr int kMaxRefinements = 24;
  const Eigen::Vector3d first =
      guess.squaredNorm() > 1e-200 ? guess.normalized() : Eigen::Vector3d::UnitZ();
  const double width = overlap_along(a, b, first) + overlap_along(a, b, -first);
  const double size = std::max(width, 1e-3 * (a.frame.linear().norm() + b.frame.linear().norm()));
  const double lift = 1e-4 * size;

  std::array<Separation, 13> starts;
  starts.fill({.distance = -HUGE_VAL});
  std::size_t count = 0;
  starts.at(count++) = improve_way_out(a, b, first, lift);
  for (const Convex* convex : {&a, &b}) {
    Eigen::Matrix3d axes = convex->frame.linear();
    // A triangle's columns are its corners.
    if (convex->kind == Convex::Kind::kTriangle) axes -= axes(Eigen::all, {1, 2, 0}).eval();
    for (int axis = 0; axis < (convex->kind == Convex::Kind::kTriangle ? 1 : 3); ++axis) {
      const Eigen::Vector3d normal = axes.col(axis).cross(axes.col((axis + 1) % 3)).normalized();
      if (normal.isZero(0)) continue;
      starts.at(count++) = improve_way_out(a, b, normal, lift);
      starts.at(count++) = improve_way_out(a, b, -normal, lift);
    }
  }
  std::ranges::sort(starts, std::greater<>(), &Separation::distance);
  for (Separation& way_out :
       std::span(starts).first(std::min<std::size_t>(count, kRefinedStarts))) {
    for (int round = 0; round < kMaxRefinements; ++round) {
      const Separation next = improve_way_out(a, b, way_out.normal, lift);
      if (!(next.distance > way_out.distance + kGjkToleranceShare * size)) break;
      way_out = next;
    }
  }
  return std::ranges::max(starts, {}, &Separation::distance);
}

}  // namespace

GjkResult gjk(const Convex& a, const Convex& b, const Eigen::Vector3d& guess, const GjkStop& stop) {
  Simplex simplex;
  return run_gjk(a, b, guess, stop, simplex);
}

GjkResult gjk(const Convex& a, const Convex& b, const Eigen::Vector3d& guess, const GjkStop& stop,
              Separation& nearest) {
  Simplex simplex;
  const GjkResult result = run_gjk(a, b, guess, stop, simplex);
  const Eigen::Vector3d on_a = simplex.nearest_on_a();
  const Eigen::Vector3d normal = simplex.nearest().normalized();
  nearest = {result.upper_bound, on_a - a.rounding * normal,
             on_a - simplex.nearest() + b.rounding * normal, normal};
  return result;
}

Separation separation(const Convex& a, const Convex& b, const Eigen::Vector3d& guess) {
  // Until the sets meet but for their rounding, their nearest points give the depth too.
  const double cores_touch = -(a.rounding + b.rounding);
  Separation found;
  const GjkResult result = gjk(a, b, guess, {.found_within = cores_touch}, found);
  return result.lower_bound > cores_touch ? found : penetration(a, b, guess);
}

}  // namespace rigcast::collision
