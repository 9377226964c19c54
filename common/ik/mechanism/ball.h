#pragma once

#include <Eigen/Geometry>

#include "common/ik/anatomy.h"
#include "common/ik/mechanism/sampler.h"
#include "common/kinematics/skeleton.h"
#include "common/model/rotation.h"

namespace rigcast::ik {

// The rotation of a ball, free or character joint, in coordinates that make its limits a box.
//
// Under swing and twist limits a step is (outward swing, sideways swing, twist), and within an
// anatomy's range it is that range's angles. Otherwise it is a rotation vector, with its first axis
// leading away from the seed if the turn is capped. The cone and the cap are round, so advance()
// trims what a step along their edge overshoots.
class Ball {
 public:
  // `range` may be null. It gives way to any limits that the joint has of its own.
  Ball(const SkeletonJoint& joint, const JointRange* range);

  [[nodiscard]] bool is_limited() const { return limited_; }

  // The first takes the range as the anatomy has it, and the second widens it to hold a rotation.
  void reset_range();
  void widen_range(const Eigen::Quaterniond& rotation);

  void set_seed(const Eigen::Quaterniond& seed, double max_turn_rad) {
    seed_ = seed;
    max_turn_rad_ = max_turn_rad;
    axes_.setIdentity();
  }

  // Centres the coordinates on `rotation`, and bounds the three entries of a step from it.
  void centre_on(const Eigen::Quaterniond& rotation, Eigen::Vector3d& lower,
                 Eigen::Vector3d& upper);

  // The angular velocity, about the node's own axes, for each entry of a step.
  [[nodiscard]] const Eigen::Matrix3d& axes() const { return axes_; }

  // The rotation one step from the centre; always allowed.
  [[nodiscard]] Eigen::Quaterniond advance(const Eigen::Vector3d& step) const;

  // An allowed rotation near the one given.
  [[nodiscard]] Eigen::Quaterniond nearest(const Eigen::Quaterniond& rotation) const;

  // Any allowed rotation.
  [[nodiscard]] Eigen::Quaterniond draw(Sampler& sampler) const;

 private:
  void centre_swing_and_twist(Eigen::Vector3d& lower, Eigen::Vector3d& upper);
  [[nodiscard]] Eigen::Quaterniond within_limits(SwingTwist turn) const;
  [[nodiscard]] Eigen::Quaterniond within_limits(const Eigen::Quaterniond& rotation) const;
  [[nodiscard]] Eigen::Quaterniond within_range(const Eigen::Vector3d& angles_rad) const;
  [[nodiscard]] Eigen::Quaterniond within_cap(const Eigen::Quaterniond& rotation,
                                              const Eigen::Quaterniond& fallback) const;

  Eigen::Quaterniond rest_;
  Eigen::Vector3d twist_axis_;
  double max_swing_rad_;
  Range twist_rad_;
  bool limits_twist_;
  bool limited_;
  const JointRange* range_;
  Eigen::AlignedBox3d range_rad_;
  double max_turn_rad_ = kUnbounded;
  Eigen::Quaterniond seed_ = Eigen::Quaterniond::Identity();

  Eigen::Quaterniond centre_ = Eigen::Quaterniond::Identity();
  SwingTwist centre_turn_;
  Eigen::Vector3d centre_angles_rad_ = Eigen::Vector3d::Zero();
  Eigen::Vector3d outward_ = Eigen::Vector3d::UnitX();
  Eigen::Matrix3d axes_ = Eigen::Matrix3d::Identity();
};

}  // namespace rigcast::ik
