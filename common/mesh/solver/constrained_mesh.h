#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/mesh/solver/handle_constraints.h"

namespace rigcast::mesh_ik {

// A column for each point: x, y, z and a zero, which fill a SIMD register.
using Points = Eigen::Matrix4Xd;

// The linear half of the problem: the points x that minimise |G x - m| under the handles, for any
// m. They solve G^T G x = G^T m, and G^T m is called the load.
//
// Pinned points leave the system, which is factored as L L^T and serves x, y and z alike. The
// mean of each free group is held by a Lagrange multiplier.
class ConstrainedMesh {
 public:
  ConstrainedMesh(std::shared_ptr<const ExampleSpace> space, std::span<const Handle> handles);

  [[nodiscard]] const ExampleSpace& space() const { return *space_; }
  [[nodiscard]] const HandleConstraints& constraints() const { return constraints_; }

  // With no handles it leaves the anchor at the origin.
  [[nodiscard]] Points place(const Targets& targets, Points load) const;

  // For n loads G^T m_i, the n by n products of the parts of the m_i that the points can follow
  // while the handles stay. A column of `loads` is a point's: its four numbers of each load in
  // turn.
  [[nodiscard]] Eigen::MatrixXd followed_products(Eigen::MatrixXd loads) const;

  [[nodiscard]] std::size_t byte_size() const;

 private:
  // It has a row for each right-hand side, and a multiple of four of those.
  template <class Rows>
  void solve_in_place(Rows& rows) const;

  void factor();
  void prepare_free_groups();

  std::shared_ptr<const ExampleSpace> space_;
  HandleConstraints constraints_;
  // The pinned points. Without any the system would be singular, so the anchor stands in, and the
  // whole mesh is then moved to suit the free groups.
  std::vector<int> fixed_;
  std::vector<double> factor_;       // Laid out as the space's pattern says.
  Eigen::MatrixXd group_responses_;  // Row i: how the points yield to a unit pull on group i.
  // From how far the groups miss, to the pulls that cancel it, and last to the mesh's move.
  Eigen::MatrixXd pulls_from_misses_;
};

}  // namespace rigcast::mesh_ik
