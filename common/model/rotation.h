#pragma once

#include <Eigen/Geometry>

#include "common/model/joint.h"

namespace rigcast {

// The rotation by |v| radians about v.
Eigen::Quaterniond rotation_from_vector(const Eigen::Vector3d& v);

// The inverse of that, with an angle of at most pi. q and -q give the same vector.
Eigen::Vector3d rotation_vector(const Eigen::Quaterniond& q);

// Scales to unit length; throws for a zero or non-finite quaternion.
Eigen::Quaterniond unit_quaternion(const Eigen::Quaterniond& q);

// What "the rotation of a node" means under scale and shear: the nearest rotation to `linear`,
// after reversing its x axis if it mirrors.
Eigen::Matrix3d nearest_rotation(const Eigen::Matrix3d& linear);

// The nearest orthogonal matrix, which mirrors if `linear` does. `linear` must have an inverse.
Eigen::Matrix3d orthogonal_part(const Eigen::Matrix3d& linear);

// Translation * rotation * scale.
struct Trs {
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
};

Eigen::Affine3d compose(const Trs& trs);

// The inverse of compose(), for a transform without shear. A mirror becomes a negative x scale.
Trs decompose(const Eigen::Affine3d& transform);

// rotation = swing * twist, where the twist is about an axis and the swing square to it.
struct SwingTwist {
  Eigen::Vector3d swing_rad = Eigen::Vector3d::Zero();  // A rotation vector.
  double twist_rad = 0;                                 // From -pi to pi.
};

SwingTwist split_swing_twist(const Eigen::Quaterniond& rotation, const Eigen::Vector3d& unit_axis);
Eigen::Quaterniond join_swing_twist(const SwingTwist& parts, const Eigen::Vector3d& unit_axis);

}  // namespace rigcast
