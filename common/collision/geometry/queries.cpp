#include "common/collision/geometry/queries.h"

#include <algorithm>
#include <queue>
#include <utility>
#include <vector>

#include "common/collision/geometry/gjk.h"

namespace rigcast::collision {
namespace {

// A bound may stop at this share of the true gap.
constexpr double kFairShareOfGap = 0.7;
// A hull's gap stands for its triangles' gap once it is this share of how hollow the hull may be.
constexpr double kFairShareOfHollow = 0.03;
constexpr int kMaxDepthSearchNodes = 96;

bool is_half_space(const Solid& solid) { return solid.convex.kind == Convex::Kind::kHalfSpace; }

// A whole convex solid, or a node of a concave mesh's tree.
class Piece {
 public:
  explicit Piece(const Solid& solid)
      : solid_(&solid), tree_(solid.mesh != nullptr ? &solid.mesh->tree() : nullptr) {}

  [[nodiscard]] bool is_concave() const {
    return tree_ != nullptr && !tree_->is_convex() && !tree_->nodes().is_leaf(node_);
  }
  [[nodiscard]] Convex convex() const {
    return tree_ != nullptr ? tree_->convex(node_, solid_->convex.frame) : solid_->convex;
  }
  [[nodiscard]] std::optional<Convex> core() const {
    return is_concave() ? tree_->core(solid_->convex.frame) : convex();
  }
  [[nodiscard]] Eigen::Vector3d centre() const {
    return node_ == 0 ? solid_->centre : solid_->convex.frame * tree_->nodes().box(node_).center();
  }
  // A measure of what splitting it could gain; 0 if it cannot be split.
  [[nodiscard]] double concave_radius() const {
    if (!is_concave()) return 0;
    return (solid_->convex.frame.linear() * tree_->nodes().box(node_).sizes().asDiagonal()).norm() /
           2;
  }
  // How far inside its hull its surface may lie.
  [[nodiscard]] double hollow() const {
    return is_concave() ? concave_radius() * (node_ == 0 ? 1 - tree_->core_share() : 1) : 0;
  }
  // The one nearer to `point` comes first.
  [[nodiscard]] std::array<Piece, 2> children(const Eigen::Vector3d& point) const {
    std::array both{*this, *this};
    both[0].node_ = tree_->nodes().children(node_)[0];
    both[1].node_ = tree_->nodes().children(node_)[1];
    if ((both[1].centre() - point).squaredNorm() < (both[0].centre() - point).squaredNorm()) {
      std::swap(both[0], both[1]);
    }
    return both;
  }

 private:
  const Solid* solid_;
  const MeshTree* tree_;
  int node_ = 0;
};

// Splits the larger of two pieces, and visits the two pairs until `visit` returns false.
template <class Visit>
// NOLINTNEXTLINE(misc-no-recursion): the trees are balanced.
void visit_halves(const Piece& a, const Piece& b, Visit visit) {
  const bool splits_a =
      !b.is_concave() || (a.is_concave() && a.concave_radius() >= b.concave_radius());
  for (const Piece& half : splits_a ? a.children(b.centre()) : b.children(a.centre())) {
    if (!(splits_a ? visit(half, b) : visit(a, half))) return;
  }
}

Separation separation_from_half_space(const Solid& solid, const Solid& half_space) {
  const Eigen::Vector3d normal = outward_normal(half_space.convex);
  Eigen::Vector3d lowest = solid.centre;
  if (!is_half_space(solid)) {
    const Convex convex = Piece(solid).convex();
    lowest = convex.support(-normal) - convex.rounding * normal;
  } else if ((outward_normal(solid.convex) + normal).norm() > 1e-15) {
    // Unless they face each other they meet somewhere, and to no depth that could be named.
    return {0, solid.centre, solid.centre, normal};
  }
  const double distance = normal.dot(lowest - half_space.centre);
  return {distance, lowest, lowest - distance * normal, normal};
}

Separation half_space_separation(const Solid& a, const Solid& b) {
  return is_half_space(b) ? separation_from_half_space(a, b)
                          : separation_from_half_space(b, a).swapped();
}

bool holds_point(const Solid& outer, const Eigen::Vector3d& point) {
  if (outer.mesh == nullptr || !outer.mesh->tree().has_inside()) return false;
  return outer.mesh->tree().contains(outer.convex.frame.inverse() * point);
}

// For solids whose surfaces do not meet.
bool holds_part_of(const Solid& outer, const Solid& inner) {
  if (!Piece(outer).is_concave() || !outer.mesh->tree().has_inside()) return false;
  if (inner.mesh == nullptr) return holds_point(outer, inner.centre);
  const Eigen::Affine3d outer_from_inner = outer.convex.frame.inverse() * inner.convex.frame;
  return std::ranges::any_of(inner.mesh->tree().point_of_each_shell(),
                             [&](const Eigen::Vector3d& point) {
                               return outer.mesh->tree().contains(outer_from_inner * point);
                             });
}

double gap_of_convexes(const Piece& a, const Piece& b, const Eigen::Vector3d& guess,
                       const GapQuery& query) {
  return gjk(a.convex(), b.convex(), guess, {query.enough, query.margin, kFairShareOfGap})
      .lower_bound;
}

bool is_final(double gap, const Piece& a, const Piece& b, const GapQuery& query) {
  if (gap > query.enough || (!a.is_concave() && !b.is_concave())) return true;
  return gap - query.margin > kFairShareOfHollow * std::max(a.hollow(), b.hollow());
}

// NOLINTBEGIN(misc-no-recursion): the trees are balanced.
double gap_of_halves(const Piece& a, const Piece& b, GapQuery query) {
  double least = HUGE_VAL;
  visit_halves(a, b, [&](const Piece& of_a, const Piece& of_b) {
    double gap = gap_of_convexes(of_a, of_b, of_a.centre() - of_b.centre(), query);
    if (!is_final(gap, of_a, of_b, query)) gap = std::max(gap, gap_of_halves(of_a, of_b, query));
    least = std::min(least, gap);
    query.enough = std::min(query.enough, least);
    return least > query.margin;
  });
  return least;
}

// Lowers `nearest` to the distance between the surfaces, or to 0 if they meet.
void find_nearest(const Piece& a, const Piece& b, Separation& nearest) {
  const bool splits = a.is_concave() || b.is_concave();
  const GjkStop stop{.proved_above = nearest.distance,
                     .found_within = splits ? nearest.distance : 0};
  Separation found;
  const GjkResult result = gjk(a.convex(), b.convex(), a.centre() - b.centre(), stop, found);
  if (result.lower_bound > nearest.distance) return;
  if (splits) {
    visit_halves(a, b, [&](const Piece& of_a, const Piece& of_b) {
      find_nearest(of_a, of_b, nearest);
      return nearest.distance > 0;
    });
    return;
  }
  if (result.lower_bound <= 0) found.distance = 0;
  if (found.distance < nearest.distance) nearest = found;
}
// NOLINTEND(misc-no-recursion)

// Of the triangle of `mesh` that lies deepest in the hull of `other`. No triangle lies deeper than
// a hull around it, so the first to come to the top of the queue is that one.
Separation deepest_triangle(const Piece& mesh, const Piece& other) {
  using Entry = std::pair<Separation, Piece>;
  const auto is_shallower = [](const Entry& a, const Entry& b) {
    return a.first.distance > b.first.distance;
  };
  std::priority_queue<Entry, std::vector<Entry>, decltype(is_shallower)> queue(is_shallower);
  const Convex hull = other.convex();
  queue.emplace(Separation{}, mesh);
  for (int count = 0; !queue.empty(); ++count) {
    const auto [found, piece] = queue.top();
    if (!piece.is_concave() || count == kMaxDepthSearchNodes) return found;
    queue.pop();
    for (const Piece& half : piece.children(other.centre())) {
      const Eigen::Vector3d guess = half.centre() - other.centre();
      if (gjk(half.convex(), hull, guess, {.proved_above = 0}).lower_bound > 0) continue;
      queue.emplace(separation(half.convex(), hull, guess), half);
    }
  }
  return {};
}

Separation concave_penetration(const Solid& a, const Solid& b, const Eigen::Vector3d& guess) {
  const Piece of_a(a);
  const Piece of_b(b);
  Separation shallowest = separation(of_a.convex(), of_b.convex(), guess);
  const auto consider = [&](const Separation& found) {
    if (found.distance <= 0 && found.distance > shallowest.distance) shallowest = found;
  };
  // Once a solid has sunk past its middle, the triangles would let it out on the wrong side.
  if (of_a.is_concave() && !holds_point(a, b.centre)) consider(deepest_triangle(of_a, of_b));
  if (of_b.is_concave() && !holds_point(b, a.centre))
    consider(deepest_triangle(of_b, of_a).swapped());
  return shallowest;
}

}  // namespace

std::optional<double> proved_gap_of_hulls(const Solid& a, const Solid& b,
                                          const Eigen::Vector3d& guess, const GapQuery& query) {
  if (is_half_space(a) || is_half_space(b)) {
    const Separation found = half_space_separation(a, b);
    return found.distance - 1e-11 * (found.point_on_a.norm() + a.centre.norm() + b.centre.norm());
  }
  const Piece of_a(a);
  const Piece of_b(b);
  const double gap = gap_of_convexes(of_a, of_b, guess, query);
  if (is_final(gap, of_a, of_b, query)) return gap;
  if (gap > query.margin) return std::nullopt;
  const std::optional<Convex> core_a = of_a.core();
  const std::optional<Convex> core_b = of_b.core();
  if (core_a && core_b &&
      gjk(*core_a, *core_b, guess, {query.margin, query.margin}).upper_bound <= query.margin) {
    return gap;
  }
  return std::nullopt;
}

double proved_gap(const Solid& a, const Solid& b, const Eigen::Vector3d& guess,
                  const GapQuery& query) {
  if (const std::optional<double> gap = proved_gap_of_hulls(a, b, guess, query)) return *gap;
  const double gap = gap_of_halves(Piece(a), Piece(b), query);
  return gap > query.margin && (holds_part_of(a, b) || holds_part_of(b, a)) ? 0 : gap;
}

Separation separation(const Solid& a, const Solid& b, const Eigen::Vector3d& guess, double cutoff) {
  if (is_half_space(a) || is_half_space(b)) return half_space_separation(a, b);
  const Piece of_a(a);
  const Piece of_b(b);
  if (!of_a.is_concave() && !of_b.is_concave())
    return separation(of_a.convex(), of_b.convex(), guess);
  if (proved_gap(a, b, guess, {}) <= 0) return concave_penetration(a, b, guess);
  Separation nearest{.distance = cutoff};
  find_nearest(of_a, of_b, nearest);
  return nearest.distance < cutoff ? nearest : Separation{};
}

}  // namespace rigcast::collision
