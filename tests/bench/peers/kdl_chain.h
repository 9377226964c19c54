#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <span>

#include "common/kinematics/skeleton.h"

namespace rigcast::bench {

// The path from the world to a node, in Orocos KDL. It may begin with a free joint; all others are
// fixed, revolute, continuous or prismatic. Throws Error for any other rig.
class KdlChain {
 public:
  KdlChain(const Skeleton& skeleton, int tip);
  ~KdlChain();
  KdlChain(KdlChain&&) noexcept;
  KdlChain& operator=(KdlChain&&) noexcept;

  // By KDL's own FK, which makes it a check on ours.
  Eigen::Isometry3d world_from_tip(std::span<const double> pose);

  // KDL knows neither free joints nor mimics.
  [[nodiscard]] bool can_solve() const;

  // Levenberg-Marquardt from the seed, then from random poses, until an answer is within limits.
  // `target` is x y z qx qy qz qw. `values` has the path's joints: the seed, then the answer.
  void solve(std::span<const double> target, std::span<double> values);

  static constexpr double kTolerance = 1e-5;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rigcast::bench
