#include "common/mesh/solver/constrained_mesh.h"

#include <Eigen/LU>

#include "common/base/error.h"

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
void ConstrainedMesh::substitute_forward(Rows& rows) const {
  const Eigen::SparseMatrix<double>& lower = ldlt_.matrixL().nestedExpression();
  Eigen::Matrix<double, Rows::RowsAtCompileTime, 1> known(rows.rows());
  for (int point = 0; point < lower.cols(); ++point) {
    known = rows.col(point);
    for (SparseEntry it(lower, point); it; ++it) {
      // Eigen's own loop spends longer on alignment than on columns this short.
      double* column = &rows(0, it.index());
      const double factor = it.value();
      for (int i = 0; i < known.size(); ++i) column[i] -= factor * known[i];
    }
  }
}

template <class Rows>
void ConstrainedMesh::solve_in_place(Rows& rows) const {
  substitute_forward(rows);
  const Eigen::SparseMatrix<double>& lower = ldlt_.matrixL().nestedExpression();
  Eigen::Matrix<double, Rows::RowsAtCompileTime, 1> sum(rows.rows());
  for (Eigen::Index point = lower.cols() - 1; point >= 0; --point) {
    sum.col(0) = inverse_diagonal_[point] * rows.col(point);
    for (SparseEntry it(lower, point); it; ++it) sum -= it.value() * rows.col(it.index());
    rows.col(point) = sum;
  }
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
  Eigen::SparseMatrix<double> matrix = space_->stiffness;
  const auto is_free = [&](Eigen::Index point) {
    return !constraints_.is_pinned(static_cast<int>(point)) && point != fixed_[0];
  };
  matrix.prune([&](Eigen::Index row, Eigen::Index column, double) {
    return row == column || (row < column && is_free(row) && is_free(column));
  });
  for (const int point : fixed_) matrix.coeffRef(point, point) = 1;
  ldlt_.compute(matrix);
  if (ldlt_.info() != Eigen::Success || !(ldlt_.vectorD().array() > 0).all()) {
    refuse("the mesh's triangles are too thin to deform; remesh it");
  }
  inverse_diagonal_ = ldlt_.vectorD().cwiseInverse();
}

// With C the groups' means and Y their responses, pulls p and a move t solve C Y^T p - t = miss.
// Pins forbid the move. Without them the pulls must balance instead, since nothing holds the
// anchor.
void ConstrainedMesh::prepare_free_groups() {
  const std::vector<std::vector<int>>& groups = constraints_.free_groups();
  const Eigen::Index count = std::ssize(groups);
  group_responses_.setZero(count, space_->rest_points.cols());
  for (int i = 0; i < count; ++i) {
    const double share = 1 / static_cast<double>(groups[i].size());
    for (const int point : groups[i]) group_responses_(i, point) += share;
  }
  for (const int point : fixed_) group_responses_.col(point).setZero();
  solve_in_place(group_responses_);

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

Vertices ConstrainedMesh::place(const Targets& targets, Vertices load) const {
  const std::vector<int>& pins = constraints_.pins();
  for (int i = 0; i < std::ssize(pins); ++i) {
    for (SparseEntry it(space_->stiffness, pins[i]); it; ++it) {
      load.col(it.index()) -= it.value() * targets.pins.col(i);
    }
  }
  load.col(fixed_[0]).setZero();
  for (int i = 0; i < std::ssize(pins); ++i) load.col(pins[i]) = targets.pins.col(i);
  Vertices points = std::move(load);
  solve_in_place(points);
  if (constraints_.free_groups().empty()) return points;

  const Eigen::MatrixXd misses =
      means_over(constraints_.free_groups(), points) - targets.group_means;
  const Vertices pulls = misses.lazyProduct(pulls_from_misses_);
  points -= pulls.leftCols(misses.cols()).lazyProduct(group_responses_);
  points.colwise() += pulls.col(misses.cols());
  return points;
}

// B^T (G^T G)^-1 B = Z^T Z with Z = D^-1/2 L^-1 B, so half of a solve is enough.
Eigen::MatrixXd ConstrainedMesh::followed_products(Eigen::MatrixXd loads) const {
  const Eigen::Index count = loads.rows() / 3;
  for (const int point : fixed_) loads.col(point).setZero();
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(count, count);
  if (!constraints_.free_groups().empty()) {
    const Eigen::MatrixXd misses = loads * group_responses_.transpose();
    const Eigen::MatrixXd pulls = misses.lazyProduct(pulls_from_misses_.leftCols(misses.cols()));
    for (int axis = 0; axis < 3; ++axis) {
      products -= pulls.middleRows(axis * count, count)
                      .lazyProduct(misses.middleRows(axis * count, count).transpose());
    }
  }
  substitute_forward(loads);
  for (int point = 0; point < loads.cols(); ++point) {
    loads.col(point) *= std::sqrt(inverse_diagonal_[point]);
  }
  const auto by_axis = Eigen::MatrixXd::Map(loads.data(), count, 3 * loads.cols());
  products.noalias() += by_axis * by_axis.transpose();
  return products;
}

std::size_t ConstrainedMesh::byte_size() const {
  // Each point also has a few numbers in the factor's bookkeeping and the constraints.
  return (sizeof(double) + sizeof(int)) * ldlt_.matrixL().nestedExpression().nonZeros() +
         sizeof(double) * (group_responses_.size() + 4 * inverse_diagonal_.size());
}

}  // namespace rigcast::mesh_ik
