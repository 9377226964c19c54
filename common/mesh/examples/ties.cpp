// Boruvka's spanning tree over the pieces of a mesh: in each round, every piece is tied to the
// nearest point of another.

#include <cmath>
#include <limits>
#include <numeric>
#include <unsupported/Eigen/BVH>

#include "common/mesh/examples/disjoint_sets.h"
#include "common/mesh/examples/elements.h"

namespace rigcast::mesh_ik {
namespace {

// Beside about 1 for an edge of the mesh. Stiffer, and handles that pull two pieces apart would
// dent them; weaker, and they would stretch the tie instead of finding the example that explains
// them.
constexpr double kTieStiffness = 1e-2;

// A gap may be this much wider, squared, than the narrowest. An exact search from the middle of a
// sphere would visit every point.
constexpr double kGapSlack = 1.5;

struct Gap {
  double squared_length = std::numeric_limits<double>::infinity();
  int from = -1;
  int to = -1;
};

class GapFinder {
 public:
  explicit GapFinder(const Vertices& points) : points_(points), piece_of_point_(points.cols()) {
    std::vector<int> indices(points.cols());
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<Eigen::AlignedBox3d> boxes;
    boxes.reserve(indices.size());
    for (const int point : indices) boxes.emplace_back(points.col(point));
    tree_.init(indices.begin(), indices.end(), boxes.begin(), boxes.end());
    piece_of_node_.resize(tree_.getRootIndex() + 1);
  }

  // Indexed by the point that stands for each piece.
  std::vector<Gap> narrowest_gaps(DisjointSets& pieces, const Cancelled& cancelled) {
    label(pieces);
    std::vector<Gap> gaps(points_.cols());
    for (int point = 0; point < points_.cols(); ++point) {
      if (point % 4096 == 0) throw_if_cancelled(cancelled);
      narrow(point, gaps[piece_of_point_[point]]);
    }
    return gaps;
  }

 private:
  struct Children {
    const int* nodes = nullptr;
    const int* nodes_end = nullptr;
    const int* points = nullptr;
    const int* points_end = nullptr;
  };

  [[nodiscard]] Children children_of(int node) const {
    Children children;
    tree_.getChildren(node, children.nodes, children.nodes_end, children.points,
                      children.points_end);
    return children;
  }

  // The tree numbers children before their parents.
  void label(DisjointSets& pieces) {
    for (int point = 0; point < points_.cols(); ++point)
      piece_of_point_[point] = pieces.find(point);
    std::vector<int> below;
    for (int node = 0; node < std::ssize(piece_of_node_); ++node) {
      const Children children = children_of(node);
      below.clear();
      for (const int* child = children.nodes; child != children.nodes_end; ++child) {
        below.push_back(piece_of_node_[*child]);
      }
      for (const int* point = children.points; point != children.points_end; ++point) {
        below.push_back(piece_of_point_[*point]);
      }
      piece_of_node_[node] = below.front() == below.back() ? below.front() : -1;
    }
  }

  void narrow(int from, Gap& gap) {
    const int piece = piece_of_point_[from];
    const Eigen::Vector3d place = points_.col(from);
    const auto reach = [&](int node) {
      return tree_.getVolume(node).squaredExteriorDistance(place);
    };
    pending_.assign(1, tree_.getRootIndex());
    while (!pending_.empty()) {
      const int node = pending_.back();
      pending_.pop_back();
      if (piece_of_node_[node] == piece || kGapSlack * reach(node) >= gap.squared_length) continue;
      const Children children = children_of(node);
      for (const int* to = children.points; to != children.points_end; ++to) {
        const double squared_length = (points_.col(*to) - place).squaredNorm();
        if (piece_of_point_[*to] != piece && squared_length < gap.squared_length) {
          gap = {squared_length, from, *to};
        }
      }
      pending_.insert(pending_.end(), children.nodes, children.nodes_end);
      if (children.nodes_end - children.nodes == 2 &&
          reach(children.nodes[0]) < reach(children.nodes[1])) {
        std::swap(pending_.back(), pending_[pending_.size() - 2]);
      }
    }
  }

  const Vertices& points_;
  Eigen::KdBVH<double, 3, int> tree_;
  std::vector<int> piece_of_point_;
  std::vector<int> piece_of_node_;  // -1 if its points are of several.
  std::vector<int> pending_;        // Nodes to search, the nearest last.
};

Element tie_element(const Gap& gap) {
  Element tie{.corners = {gap.from, gap.to, gap.to}, .from_corners = Matrix32::Zero()};
  tie.from_corners.col(0) = std::sqrt(kTieStiffness) * Eigen::Vector3d(-1, 1, 0);
  return tie;
}

}  // namespace

void tie_pieces(const Vertices& rest_points, std::vector<Element>& elements,
                const Cancelled& cancelled) {
  DisjointSets pieces(rest_points.cols());
  for (const Element& element : elements) {
    pieces.join(element.corners[0], element.corners[1]);
    pieces.join(element.corners[0], element.corners[2]);
  }
  if (pieces.count() == 1) return;
  GapFinder finder(rest_points);
  while (pieces.count() > 1) {
    for (const Gap& gap : finder.narrowest_gaps(pieces, cancelled)) {
      if (gap.from >= 0 && pieces.join(gap.from, gap.to)) elements.push_back(tie_element(gap));
    }
  }
}

}  // namespace rigcast::mesh_ik
