#include "common/ik/avoidance/contact_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rigcast::ik {
namespace {

// Faces that are parallel to within this angle touch as a whole.
constexpr double kPatchTiltRad = 0.06;
// Rows whose points are this share of the smaller radius apart, with normals this alike, are one.
constexpr double kSamePointShare = 0.03;
constexpr double kSameNormalRad = 0.02;

// One nearest point would let a flat face rock about it from step to step. Tilting the first solid
// a little each way shows the corners of the patch on which it would come to rest.
std::vector<Eigen::Vector3d> corners_of_patch(const collision::Solid& a, const collision::Solid& b,
                                              const collision::Separation& found) {
  std::vector<Eigen::Vector3d> corners;
  const double lift =
      2.5 * kPatchTiltRad * std::min(a.radius, b.radius) + std::max(-found.distance, 0.0);
  const Eigen::Vector3d first_axis = found.normal.unitOrthogonal();
  const Eigen::Vector3d second_axis = found.normal.cross(first_axis);
  // Diagonals, which are unlikely to lie along an edge.
  for (const auto& [x, y] : {std::pair(0.8, 0.6), {-0.6, 0.8}, {-0.8, -0.6}, {0.6, -0.8}}) {
    const Eigen::Affine3d tilt(Eigen::Translation3d(found.point_on_a + lift * found.normal) *
                               Eigen::AngleAxisd(kPatchTiltRad, x * first_axis + y * second_axis) *
                               Eigen::Translation3d(-found.point_on_a));
    const collision::Separation tilted = separation(transformed(a, tilt, 1), b, found.normal);
    const Eigen::Vector3d corner = tilt.inverse() * tilted.point_on_a;
    const bool is_above_plane = found.normal.dot(corner - found.point_on_a) > -1e-6 * lift;
    if (tilted.distance > 0 && is_above_plane &&
        tilted.normal.dot(found.normal) > std::cos(2 * kPatchTiltRad)) {
      corners.push_back(corner);
    }
  }
  return corners;
}

}  // namespace

void ContactRows::clear() {
  rows_.clear();
  pairs_.clear();
}

bool ContactRows::add(const collision::Checker& checker, collision::Pair pair,
                      const collision::Separation& found, double distance, double tolerance) {
  bool added = add_point(checker, pair, found.point_on_a, found, distance, tolerance);
  const collision::Solid a = checker.placement().solid(pair.solid);
  const collision::Solid b = checker.placement().solid(pair.other);
  // The last places are kept for the nearest points of other pairs.
  for (const Eigen::Vector3d& corner : corners_of_patch(a, b, found)) {
    if (3 * rows_.size() < 2 * kMaxRows)
      added = add_point(checker, pair, corner, found, distance, tolerance) || added;
  }
  return added;
}

bool ContactRows::add_point(const collision::Checker& checker, collision::Pair pair,
                            Eigen::Vector3d point, const collision::Separation& plane,
                            double distance, double tolerance) {
  const collision::Scene& scene = checker.scene();
  const collision::Placement& placement = checker.placement();
  // A ball or a capsule could roll a point of its surface out of the way, but not its centre.
  const double rounding = placement.solid(pair.solid).convex.rounding;
  point += rounding * plane.normal;
  distance += rounding;
  const int link = scene.fixture(pair.solid).link;
  const int other_link = scene.fixture(pair.other).link;
  const Eigen::Affine3d& world_from_other = placement.world_from_link(other_link);
  const ClearanceRow row{
      .node = scene.model().links()[link].node,
      .other_node = scene.model().links()[other_link].node,
      .point_in_node = placement.world_from_link(link).inverse() * point,
      .normal_in_other = world_from_other.linear().transpose() * plane.normal,
      .offset = plane.normal.dot(plane.point_on_b - world_from_other.translation()) + distance,
      .tolerance = tolerance};
  // A link that is scaled flat has no coordinates to keep a row in.
  if (!row.point_in_node.allFinite() || !world_from_other.inverse().matrix().allFinite())
    return false;

  const double radius =
      std::min(placement.solid(pair.solid).radius, placement.solid(pair.other).radius);
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const ClearanceRow& old = rows_[index];
    if (pairs_[index] != pair ||
        (old.point_in_node - row.point_in_node).norm() * placement.stretch(link) >
            kSamePointShare * radius ||
        (old.normal_in_other - row.normal_in_other).norm() >
            kSameNormalRad * row.normal_in_other.norm()) {
      continue;
    }
    // The new one takes the old one's place, if it asks for more.
    if (value(checker, index) < plane.normal.dot(point - plane.point_on_b) - distance + tolerance)
      return false;
    rows_[index] = row;
    return true;
  }
  if (rows_.size() == kMaxRows) return false;
  rows_.push_back(row);
  pairs_.push_back(pair);
  return true;
}

double ContactRows::value(const collision::Checker& checker, std::size_t row) const {
  const auto frame_of = [&](int solid) -> const Eigen::Affine3d& {
    return checker.placement().world_from_link(checker.scene().fixture(solid).link);
  };
  return rows_[row].value(frame_of(pairs_[row].solid), frame_of(pairs_[row].other));
}

bool ContactRows::is_any_broken(const collision::Checker& checker) const {
  return !rows_.empty() && !tight_pairs(checker, -rows_.front().tolerance).empty();
}

std::vector<collision::Pair> ContactRows::tight_pairs(const collision::Checker& checker,
                                                      double room) const {
  std::vector<collision::Pair> tight;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (value(checker, row) < room && std::ranges::find(tight, pairs_[row]) == tight.end()) {
      tight.push_back(pairs_[row]);
    }
  }
  return tight;
}

}  // namespace rigcast::ik
