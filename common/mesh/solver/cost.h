#pragma once

#include <algorithm>

#include "common/mesh/solver/fit.h"

// The cost is E(w) (1 + kRestraint |w|^2), with E the energy and w the examples' weights.
//
// Examples that are nearly dependent could cancel each other with large weights, for a slight gain
// in E and a wild shape. The paper adds a multiple of |w|^2 against that, which also pulls every
// answer off the examples. As a factor it vanishes with E: handles that an example explains give
// that example, and the less the examples explain, the more the weights are held back.
namespace rigcast::mesh_ik {

inline constexpr double kRestraint = 0.1;
// For each unit of area. Less energy is rounding, and so is less curvature.
inline constexpr double kNegligibleEnergy = 1e-10;

inline double restraint_factor(const Eigen::VectorXd& weights) {
  return 1 + kRestraint * weights.squaredNorm();
}

inline double floored(const ExampleSpace& space, double energy) {
  return std::max(energy, 0.0) + kNegligibleEnergy * space.area;
}

inline double cost_of(const ExampleSpace& space, const Fit& fit) {
  return floored(space, fit.energy) * restraint_factor(fit.weights);
}

inline bool is_exact(const ExampleSpace& space, const Fit& fit) {
  return fit.energy <= kNegligibleEnergy * space.area;
}

}  // namespace rigcast::mesh_ik
