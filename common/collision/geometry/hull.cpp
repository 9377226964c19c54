#include "common/collision/geometry/hull.h"

#include <libqhull_r/libqhull_r.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <numeric>
#include <string>
#include <utility>

namespace rigcast::collision {
namespace {

constexpr std::size_t kFewestForQhull = 48;
constexpr std::size_t kFewestForCells = 14;
// How far outside its hull Qhull may have left a point, as a share of the largest coordinate. The
// proofs allow for a hundred times this.
constexpr double kQhullErrorShare = 1e-13;

// Qhull only thins the points out. Where it cannot vouch for its answer, as for a flat set, all
// stay.
std::vector<Eigen::Vector3d> hull_corners(std::vector<Eigen::Vector3d> points) {
  if (points.size() < kFewestForQhull) return points;
  // Qhull's C++ interface does not compile as C++20. Its C one wants a file for its complaints.
  std::array<char, 256> unread{};
  const std::unique_ptr<FILE, int (*)(FILE*)> complaints(
      fmemopen(unread.data(), unread.size(), "w"), fclose);
  const auto qh = std::make_unique<qhT>();
  qh_zero(qh.get(), complaints.get());
  std::string command = "qhull Pp";
  const int status =
      qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()), points.front().data(), False,
                   command.data(), nullptr, complaints.get());
  std::vector<Eigen::Vector3d> corners;
  if (status == 0 && qh->max_outside <= kQhullErrorShare * qh->MAXabs_coord) {
    for (const vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next) {
      corners.emplace_back(vertex->point);
    }
  }
  int unfreed = 0;
  qh_freeqhull(qh.get(), False);
  qh_memfreeshort(qh.get(), &unfreed, &unfreed);
  if (corners.empty()) return points;
  return corners;
}

int cells_across_for(std::size_t points) {
  if (points < kFewestForCells) return 0;
  if (points < 32) return 3;
  return points < 1000 ? 8 : 16;
}

}  // namespace

Hull::Hull(std::vector<Eigen::Vector3d> points)
    : points_(hull_corners(std::move(points))),
      cells_across_(cells_across_for(points_.size())),
      cell_starts_{0} {
  if (cells_across_ == 0) {
    candidates_.resize(points_.size());
    std::iota(candidates_.begin(), candidates_.end(), 0);
    cell_starts_.push_back(candidates_.size());
    return;
  }
  for (int face = 0; face < 6; ++face) {
    for (int row = 0; row < cells_across_; ++row) {
      for (int column = 0; column < cells_across_; ++column) list_candidates(face, row, column);
    }
  }
}

// A point that another beats at all four corners of a cell is beaten all over it.
void Hull::list_candidates(int face, int row, int column) {
  const int axis = face / 2;
  Eigen::Matrix<double, 4, 3> corners;
  for (int corner = 0; corner < 4; ++corner) {
    const int corner_row = row + corner / 2;
    corners(corner, axis) = face % 2 == 0 ? 1 : -1;
    corners(corner, (axis + 1) % 3) = 2.0 * corner_row / cells_across_ - 1;
    corners(corner, (axis + 2) % 3) = 2.0 * (column + corner % 2) / cells_across_ - 1;
  }
  const auto heights = [&](const Eigen::Vector3d& point) -> Eigen::Array4d {
    return corners * point;
  };
  // The best at each corner, and in the middle.
  std::array<Eigen::Array4d, 5> rivals;
  rivals.fill(heights(points_.front()));
  for (const Eigen::Vector3d& point : points_) {
    const Eigen::Array4d own = heights(point);
    for (int corner = 0; corner < 4; ++corner) {
      if (own[corner] > rivals.at(corner)[corner]) rivals.at(corner) = own;
    }
    if (own.sum() > rivals.back().sum()) rivals.back() = own;
  }
  for (std::uint32_t index = 0; index < points_.size(); ++index) {
    const Eigen::Array4d own = heights(points_[index]);
    const auto beats = [&](const Eigen::Array4d& rival) {
      return (rival >= own).all() && (rival > own).any();
    };
    if (std::ranges::none_of(rivals, beats)) candidates_.push_back(index);
  }
  cell_starts_.push_back(candidates_.size());
}

}  // namespace rigcast::collision
