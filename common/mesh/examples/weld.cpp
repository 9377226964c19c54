#include "common/mesh/examples/weld.h"

#include <algorithm>
#include <numeric>

namespace rigcast::mesh_ik {
namespace {

// How many points a vertex is compared with at most, so that no mesh takes quadratic time.
constexpr int kWeldCandidates = 64;

bool stay_together(const Examples& examples, int a, int b, double tolerance) {
  const auto together = [&](const Vertices& shape) {
    return (shape.col(a) - shape.col(b)).squaredNorm() <= tolerance * tolerance;
  };
  return together(examples.rest) && std::ranges::all_of(examples.shapes, together);
}

// Each vertex's mean height along a direction that no modeller's grid is square to. Vertices that
// stay within a distance of each other have heights within it too.
Eigen::RowVectorXd mean_heights(const Examples& examples) {
  const Eigen::RowVector3d up = Eigen::RowVector3d(0.5377, 0.7211, 0.4369).normalized();
  Eigen::RowVectorXd sum = up.lazyProduct(examples.rest);
  for (const Vertices& shape : examples.shapes) sum += up.lazyProduct(shape);
  return sum / static_cast<double>(examples.shapes.size() + 1);
}

}  // namespace

Welding weld(const Examples& examples, double tolerance) {
  const Eigen::RowVectorXd heights = mean_heights(examples);
  std::vector<int> rising(heights.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::stable_sort(rising, {}, [&](int vertex) { return heights[vertex]; });

  Welding welding{.point_of_vertex = std::vector<int>(rising.size())};
  for (const int vertex : rising) {
    const int count = static_cast<int>(welding.vertex_of_point.size());
    int match = count;
    for (int point = count - 1; point >= std::max(0, count - kWeldCandidates); --point) {
      const int other = welding.vertex_of_point[point];
      if (heights[vertex] - heights[other] > tolerance) break;
      if (stay_together(examples, vertex, other, tolerance)) {
        match = point;
        break;
      }
    }
    if (match == count) welding.vertex_of_point.push_back(vertex);
    welding.point_of_vertex[vertex] = match;
  }
  return welding;
}

}  // namespace rigcast::mesh_ik
