#include "common/ik/style/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/kinematics/fk.h"
#include "common/model/cross_matrix.h"
#include "common/model/rotation.h"

namespace rigcast::style {
namespace {

constexpr double kWholeTurnRad = 2 * std::numbers::pi;
// The exponential map is singular at a whole turn, and the tilt upside down.
constexpr double kSteepest = 1e3;

bool has_rotation(JointKind kind) {
  return kind == JointKind::kBall || kind == JointKind::kFree || kind == JointKind::kCharacter;
}

// Those of a motion root are its position and heading.
int number_count(JointKind kind, bool motion_root) {
  if (motion_root) return 0;
  if (kind == JointKind::kFree || kind == JointKind::kPlanar) return 3;
  if (kind == JointKind::kUniversal) return 2;
  return is_scalar(kind) ? 1 : 0;
}

Eigen::Quaterniond rotation_in(const Coordinate& coordinate, std::span<const double> pose) {
  return Eigen::Quaterniond(&pose[coordinate.pose_offset]);
}

Eigen::Vector3d up_in_centre(const Coordinate& coordinate, std::span<const double> pose) {
  return (rotation_in(coordinate, pose) * coordinate.centre).conjugate() * coordinate.up_in_parent;
}

Eigen::Vector3d nearest_equivalent(const Eigen::Vector3d& turn_rad, const Eigen::Vector3d& near) {
  if ((turn_rad - near).norm() < std::numbers::pi) return turn_rad;
  const double angle_rad = turn_rad.norm();
  const Eigen::Vector3d axis = angle_rad > 1e-9 ? turn_rad.normalized() : near.normalized();
  return turn_rad + kWholeTurnRad * std::round((axis.dot(near) - angle_rad) / kWholeTurnRad) * axis;
}

Eigen::Vector2d tilt_of(const Eigen::Vector3d& up) {
  const double sine = up.head<2>().norm();
  if (sine < 1e-12) return {up.z() > 0 ? 0 : std::numbers::pi, 0};
  return std::atan2(sine, up.z()) / sine * up.head<2>();
}

Eigen::Matrix3d tilt_derivative(const Eigen::Vector3d& up) {
  const double sine = up.head<2>().norm();
  Eigen::Matrix3d derivative = Eigen::Matrix3d::Zero();
  const Eigen::Vector2d outward =
      sine > 1e-9 ? Eigen::Vector2d(up.head<2>() / sine) : Eigen::Vector2d::UnitX();
  const Eigen::Vector2d sideways(-outward.y(), outward.x());
  const double stretch = sine > 1e-9 ? std::min(std::atan2(sine, up.z()) / sine, kSteepest) : 1;
  derivative.topLeftCorner<2, 2>() =
      up.z() * outward * outward.transpose() + stretch * sideways * sideways.transpose();
  derivative.topRightCorner<2, 1>() = -sine * outward;
  return derivative;
}

}  // namespace

int feature_count(JointKind kind, bool motion_root) {
  return number_count(kind, motion_root) + (!has_rotation(kind) ? 0 : motion_root ? 2 : 3);
}

int centre_size(JointKind kind, bool motion_root) {
  return 2 * number_count(kind, motion_root) + (has_rotation(kind) ? 4 : 0);
}

int feature_count(std::span<const Coordinate> coordinates) {
  return coordinates.empty() ? 0 : coordinates.back().feature + coordinates.back().features();
}

void add_coordinates(const Skeleton& skeleton, int index, std::vector<Coordinate>& coordinates) {
  const SkeletonJoint& joint = skeleton.joints[index];
  if (joint.dofs == 0) return;
  const auto add = [&](Coordinate::Kind kind, int number) -> Coordinate& {
    coordinates.push_back({kind, index, joint.offset + number, feature_count(coordinates)});
    return coordinates.back();
  };
  for (int number = 0; number < number_count(joint.kind, joint.motion_root); ++number) {
    const bool slides = joint.kind == JointKind::kPrismatic || joint.kind == JointKind::kFree ||
                        (joint.kind == JointKind::kPlanar && number < 2);
    const Range& limits = joint.limits.at(number);
    const bool wraps = !slides && (joint.kind == JointKind::kContinuous ||
                                   (limits.lower == -kUnbounded && limits.upper == kUnbounded));
    add(wraps ? Coordinate::Kind::kAngle : Coordinate::Kind::kNumber, number).unit =
        slides ? skeleton.size : 1;
  }
  if (!has_rotation(joint.kind)) return;
  Coordinate& turn = add(joint.motion_root ? Coordinate::Kind::kTilt : Coordinate::Kind::kRotation,
                         channel_slice(joint, Channel::kRotation).offset);
  if (!joint.motion_root) return;
  const Eigen::Affine3d world_from_joint =
      world_from_node(skeleton, skeleton.rest_pose, skeleton.nodes[joint.node].parent) *
      skeleton.parent_from_joint[joint.node];
  const Eigen::Vector3d up = up_vector(skeleton.rig->up_axis);
  const Eigen::Vector3d seen = world_from_joint.linear().transpose() * up;
  turn.up_in_parent = seen.norm() > 0 ? seen.normalized() : up;
}

std::vector<double> save_centre(std::span<const Coordinate> coordinates) {
  std::vector<double> centre;
  for (const Coordinate& coordinate : coordinates) {
    if (coordinate.turns()) {
      for (const double number : coordinate.centre.coeffs()) centre.push_back(number);
    } else {
      centre.push_back(coordinate.origin);
      centre.push_back(coordinate.unit);
    }
  }
  return centre;
}

void load_centre(std::span<const double> centre, std::span<Coordinate> coordinates) {
  for (Coordinate& coordinate : coordinates) {
    if (coordinate.turns()) {
      coordinate.centre = unit_quaternion(Eigen::Quaterniond(centre.data()));
    } else {
      coordinate.origin = centre[0];
      coordinate.unit = centre[1];
    }
    centre = centre.subspan(coordinate.turns() ? 4 : 2);
  }
}

void measure_features(std::span<const Coordinate> coordinates, std::span<const double> pose,
                      Eigen::Ref<Eigen::VectorXd> features) {
  for (const Coordinate& coordinate : coordinates) {
    const int at = coordinate.feature;
    if (coordinate.kind == Coordinate::Kind::kRotation) {
      features.segment<3>(at) = nearest_equivalent(
          rotation_vector(coordinate.centre.conjugate() * rotation_in(coordinate, pose)),
          features.segment<3>(at));
    } else if (coordinate.kind == Coordinate::Kind::kTilt) {
      features.segment<2>(at) = tilt_of(up_in_centre(coordinate, pose));
    } else {
      const double value = (pose[coordinate.pose_offset] - coordinate.origin) / coordinate.unit;
      const bool wraps = coordinate.kind == Coordinate::Kind::kAngle;
      features[at] =
          value + (wraps ? kWholeTurnRad * std::round((features[at] - value) / kWholeTurnRad) : 0);
    }
  }
}

Eigen::Matrix3d turn_derivative(const Coordinate& coordinate, std::span<const double> pose,
                                const Eigen::VectorXd& features) {
  if (coordinate.kind == Coordinate::Kind::kTilt) {
    const Eigen::Vector3d up = up_in_centre(coordinate, pose);
    return tilt_derivative(up) * cross_matrix(up) *
           coordinate.centre.conjugate().toRotationMatrix();
  }
  // The inverse of SO(3)'s right Jacobian, for a vector of any length.
  const Eigen::Vector3d turn_rad = features.segment<3>(coordinate.feature);
  const double half_rad = turn_rad.norm() / 2;
  double bend = 1.0 / 12;
  if (half_rad > 1e-3) {
    const double flattening = std::clamp(half_rad / std::tan(half_rad), -kSteepest, kSteepest);
    bend = (1 - flattening) / turn_rad.squaredNorm();
  }
  const Eigen::Matrix3d cross = cross_matrix(turn_rad);
  return Eigen::Matrix3d::Identity() + cross / 2 + bend * cross * cross;
}

void place_features(std::span<const Coordinate> coordinates,
                    const Eigen::Ref<const Eigen::VectorXd>& features, std::span<double> pose) {
  for (const Coordinate& coordinate : coordinates) {
    const int at = coordinate.feature;
    double& value = pose[coordinate.pose_offset];
    if (!coordinate.turns()) {
      const double wanted = coordinate.origin + coordinate.unit * features[at];
      const bool wraps = coordinate.kind == Coordinate::Kind::kAngle;
      value = wanted + (wraps ? kWholeTurnRad * std::round((value - wanted) / kWholeTurnRad) : 0);
      continue;
    }
    Eigen::Map<Eigen::Quaterniond> rotation(&value);
    if (coordinate.kind == Coordinate::Kind::kRotation) {
      rotation = coordinate.centre * rotation_from_vector(features.segment<3>(at));
      continue;
    }
    const Eigen::Vector3d up =
        rotation_from_vector({-features[at + 1], features[at], 0}) * Eigen::Vector3d::UnitZ();
    const Eigen::Vector3d leaning = rotation * (coordinate.centre * up);
    rotation = (shortest_turn(leaning, coordinate.up_in_parent) * rotation).normalized();
  }
}

Eigen::Quaterniond shortest_turn(const Eigen::Vector3d& from, const Eigen::Vector3d& to) {
  const Eigen::Vector3d cross = from.cross(to);
  const Eigen::Vector3d axis = cross.norm() > 1e-12 ? cross.normalized() : from.unitOrthogonal();
  return rotation_from_vector(std::atan2(cross.norm(), from.dot(to)) * axis);
}

}  // namespace rigcast::style
