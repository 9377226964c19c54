#pragma once

#include <optional>

#include "common/mesh/solver/fit.h"

namespace rigcast::mesh_ik {

// A mesh's energy near some weights: E(w + s) = E + 2 slope.s + s.curvature s.
class EnergyModel {
 public:
  explicit EnergyModel(const ConstrainedMesh& mesh) : mesh_(mesh) {}

  // `added` is the curvature of a term that the fit's energy has beside the mesh's own.
  void move_to(const Fit& fit, const Eigen::MatrixXd& added);

  // Takes in that over this step the slope rose by `surplus` more than was thought, and returns how
  // that changes the curvature.
  Eigen::MatrixXd learn(const Eigen::VectorXd& step, const Eigen::VectorXd& surplus);

  // Toward the least cost, or nothing if that promises less than this share of the cost.
  [[nodiscard]] std::optional<Eigen::VectorXd> step(double least_gain) const;

 private:
  void correct_curvature(const Eigen::VectorXd& step, Eigen::VectorXd rise);
  [[nodiscard]] double energy_after(const Eigen::VectorXd& step) const;
  [[nodiscard]] double cost_after(const Eigen::VectorXd& step) const;
  [[nodiscard]] Eigen::VectorXd step_with_pull_after(const Eigen::VectorXd& earlier) const;

  const ConstrainedMesh& mesh_;
  Eigen::VectorXd weights_;
  double energy_ = 0;
  Eigen::VectorXd slope_;
  Eigen::MatrixXd curvature_;
  Eigen::VectorXd curved_at_;  // Where the curvature was last worked out in full.
};

}  // namespace rigcast::mesh_ik
