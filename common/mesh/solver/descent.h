#pragma once

#include "common/mesh/solver/energy_model.h"

namespace rigcast::mesh_ik {

struct Found {
  Fit fit;
  int iterations = 0;
  bool converged = true;
};

// Gauss-Newton over the weights, on one mesh. What it is given must outlive it.
class Descent {
 public:
  Descent(const ConstrainedMesh& mesh, const Targets& targets, const SolveOptions& options)
      : mesh_(mesh), targets_(targets), options_(options), model_(mesh) {}

  [[nodiscard]] Fit fit(const Eigen::VectorXd& weights) const;

  // Goes on from `found` until the options' iterations are used up, or the next step would gain too
  // little.
  void run(Found& found);

  // The same for a coarse mesh, whose steps are cheap: if a first step is worth taking, it goes on
  // for smaller gains.
  void propose(Found& found);

  // Adds a quadratic to the energy from now on, so that at the weights of `own` it has the value
  // and slope of `other`. `own` is one of this descent's fits, and is updated. What is left to mend
  // at each further call shows how the two energies differ in curvature.
  void align(const Fit& other, Fit& own);

  // What that adds at the weights where it was last aligned.
  [[nodiscard]] double lift() const { return lift_; }

 private:
  void descend(double later_gain, Found& found);
  void add_term(Fit& fit) const;
  bool take_step(Eigen::VectorXd step, Fit& fit) const;

  const ConstrainedMesh& mesh_;
  const Targets& targets_;
  const SolveOptions& options_;
  EnergyModel model_;
  // The added term is lift + 2 tilt.s + s.bend s, with s the way from where it was last aligned.
  Eigen::VectorXd aligned_at_;
  double lift_ = 0;
  Eigen::VectorXd tilt_;
  Eigen::MatrixXd bend_;
};

}  // namespace rigcast::mesh_ik
