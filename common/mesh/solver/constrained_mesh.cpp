#include "common/mesh/solver/constrained_mesh.h"

#include <Eigen/LU>

#include "common/base/error.h"
#include "common/mesh/cholesky/kernels.h"

namespace rigcast::mesh_ik {
namespace {

using SparseEntry = Eigen::SparseMatrix<double>::InnerIterator;

// Column i is the mean of the columns that group i names.
template <class Rows>
Eigen::MatrixXd means_over(const std::vector<std::vector<int>>& groups, const Rows& rows) {
  Eigen::MatrixXd means = Eigen::MatrixXd::Zero(rows.rows(), std::ssize(groups));
  for (int i = 0; i < means.cols(); ++i) {
    for (const int point : groups[i]) means.col(i) += rows.col(point);
    means.col(i) /= static_cast<double>(groups[i].size());
  }
  return means;
}

}  // namespace

template <class Rows>
void ConstrainedMesh::solve_in_place(Rows& rows) const {
  const CholeskyKernels kernels = cholesky_kernels();
  const int quads = static_cast<int>(rows.rows() / 4);
  kernels.forward(space_->pattern, factor_.data(), quads, rows.data());
  kernels.backward(space_->pattern, factor_.data(), quads, rows.data());
}

ConstrainedMesh::ConstrainedMesh(std::shared_ptr<const ExampleSpace> space,
                                 std::span<const Handle> handles)
    : space_(std::move(space)), constraints_(*space_, handles), fixed_(constraints_.pins()) {
  if (fixed_.empty()) fixed_.push_back(space_->anchor);
  factor();
  if (!constraints_.free_groups().empty()) prepare_free_groups();
}

// A fixed point keeps its number, with a row of the identity.
void ConstrainedMesh::factor() {
  const auto is_free = [&](int point) {
    return !constraints_.is_pinned(point) && point != fixed_[0];
  };
  const FactorPattern& pattern = space_->pattern;
  factor_.resize(pattern.values);
  std::vector<int> places(space_->points());
  for (const Panel& panel : pattern.panels) {
    pattern.locate_rows(panel, places);
    for (int i = 0; i < panel.width; ++i) {
      const int column = panel.first_column + i;
      double* values = &factor_[panel.first_value + i];
      if (!is_free(column)) {
        values[i * panel.width] = 1;
        continue;
      }
      for (SparseEntry it(space_->stiffness, column); it; ++it) {
        const int row = it.index();
        if (row >= column && is_free(row)) values[places[row] * panel.width] = it.value();
      }
    }
  }
  if (!cholesky_kernels().factor(pattern, factor_.data())) {
    refuse("the mesh's triangles are too thin to deform; remesh it");
  }
}

// With C the groups' means and Y their responses, pulls p and a move t solve C Y^T p - t = miss.
// Pins forbid the move. Without them the pulls must balance instead, since nothing holds the
// anchor.
void ConstrainedMesh::prepare_free_groups() {
  const std::vector<std::vector<int>>& groups = constraints_.free_groups();
  const Eigen::Index count = std::ssize(groups);
  Eigen::MatrixXd responses = Eigen::MatrixXd::Zero((count + 3) / 4 * 4, space_->points());
  for (int i = 0; i < count; ++i) {
    const double share = 1 / static_cast<double>(groups[i].size());
    for (const int point : groups[i]) responses(i, point) += share;
  }
  for (const int point : fixed_) responses.col(point).setZero();
  solve_in_place(responses);
  group_responses_ = responses.topRows(count);

  Eigen::MatrixXd system = Eigen::MatrixXd::Identity(count + 1, count + 1);
  system.topLeftCorner(count, count) = means_over(groups, group_responses_);
  if (constraints_.pins().empty()) {
    system.row(count).setConstant(-1);
    system.col(count).setConstant(-1);
    system(count, count) = 0;
  }
  Eigen::FullPivLU<Eigen::MatrixXd> lu(system);
  if (!lu.setThreshold(1e-12).isInvertible()) {
    refuse("other handles already decide where one of the groups is; remove one that overlaps it");
  }
  pulls_from_misses_ = lu.inverse().topRows(count);
}

Points ConstrainedMesh::place(const Targets& targets, Points load) const {
  const std::vector<int>& pins = constraints_.pins();
  for (int i = 0; i < std::ssize(pins); ++i) {
    for (SparseEntry it(space_->stiffness, pins[i]); it; ++it) {
      load.col(it.index()).head<3>() -= it.value() * targets.pins.col(i);
    }
  }
  load.col(fixed_[0]).setZero();
  for (int i = 0; i < std::ssize(pins); ++i) load.col(pins[i]).head<3>() = targets.pins.col(i);
  Points points = std::move(load);
  solve_in_place(points);
  if (constraints_.free_groups().empty()) return points;

  Eigen::MatrixXd misses = means_over(constraints_.free_groups(), points);
  misses.topRows<3>() -= targets.group_means;
  const Points pulls = misses.lazyProduct(pulls_from_misses_);
  points -= pulls.leftCols(misses.cols()).lazyProduct(group_responses_);
  points.colwise() += pulls.col(misses.cols());
  return points;
}

// B^T (G^T G)^-1 B = Z^T Z with Z = L^-1 B, so half of a solve is enough.
Eigen::MatrixXd ConstrainedMesh::followed_products(Eigen::MatrixXd loads) const {
  const int count = static_cast<int>(loads.rows() / 4);
  for (const int point : fixed_) loads.col(point).setZero();
  Eigen::MatrixXd held = Eigen::MatrixXd::Zero(count, count);  // What the free groups hold back.
  if (!constraints_.free_groups().empty()) {
    const Eigen::MatrixXd misses = loads * group_responses_.transpose();
    const Eigen::MatrixXd pulls = misses.lazyProduct(pulls_from_misses_.leftCols(misses.cols()));
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) {
        held(i, j) = pulls.middleRows<3>(4 * i).cwiseProduct(misses.middleRows<3>(4 * j)).sum();
      }
    }
  }
  const CholeskyKernels kernels = cholesky_kernels();
  Eigen::MatrixXd products(count, count);
  kernels.forward(space_->pattern, factor_.data(), count, loads.data());
  kernels.products(loads.data(), space_->points(), count, products.data());
  return products - held;
}

std::size_t ConstrainedMesh::byte_size() const {
  // Each point also has a number in the constraints.
  return sizeof(double) * (factor_.size() + group_responses_.size()) +
         sizeof(int) * space_->points();
}

}  // namespace rigcast::mesh_ik
