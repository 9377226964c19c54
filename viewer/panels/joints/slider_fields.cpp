#include "panels/dials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "model/rotation.h"

namespace rigcast::viewer::panels {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;
constexpr std::array<const char*, 3> kAxisNames{"x", "y", "z"};

// An open end lies `reach` from `middle`, or as many times that as takes in the value.
Range closed(Range limits, double value, double middle, double reach) {
  const double extent = reach * std::max(1.0, std::ceil(std::abs(value - middle) / reach));
  return {std::isfinite(limits.lower) ? limits.lower : middle - extent,
          std::isfinite(limits.upper) ? limits.upper : middle + extent};
}

Dial angle_dial(std::string label, double angle_rad, Range limits_rad) {
  const Range range = closed(limits_rad, angle_rad, 0, std::numbers::pi);
  return {std::move(label),
          Dial::kDegrees,
          angle_rad * kDegreesPerRadian,
          {range.lower * kDegreesPerRadian, range.upper * kDegreesPerRadian}};
}

// The twist axis stands in the column of the coordinate axis nearest to it.
struct TurnAxes {
  Eigen::Matrix3d columns;
  int twist = 0;

  explicit TurnAxes(const Eigen::Vector3d& twist_axis) {
    twist_axis.cwiseAbs().maxCoeff(&twist);
    const int next = (twist + 1) % 3;
    columns.col(twist) = twist_axis;
    columns.col(next) = (Eigen::Vector3d::Unit(next) - twist_axis * twist_axis[next]).normalized();
    columns.col((twist + 2) % 3) = twist_axis.cross(columns.col(next));
  }
};

void add_turn_dials(const SkeletonJoint& joint, int offset, std::span<const double> values,
                    std::vector<Dial>& dials) {
  const RotationLimits& limits = joint.rotation_limits;
  const Eigen::Quaterniond turn =
      Eigen::Quaterniond(&joint.rest[offset]).conjugate() * Eigen::Quaterniond(&values[offset]);
  const SwingTwist parts = split_swing_twist(turn, limits.twist_axis);
  const TurnAxes axes(limits.twist_axis);
  for (int i = 0; i < 3; ++i) {
    dials.push_back(i == axes.twist ? angle_dial(std::string("Twist ") + kAxisNames[i],
                                                 parts.twist_rad, limits.twist_rad)
                                    : angle_dial(std::string("Swing ") + kAxisNames[i],
                                                 parts.swing_rad.dot(axes.columns.col(i)),
                                                 {-limits.swing_rad, limits.swing_rad}));
  }
}

Eigen::Quaterniond dialled_rotation(const SkeletonJoint& joint, int offset,
                                    std::span<const Dial> dials) {
  const TurnAxes axes(joint.rotation_limits.twist_axis);
  SwingTwist parts;
  for (int i = 0; i < 3; ++i) {
    const double angle_rad = dials[i].value / kDegreesPerRadian;
    if (i == axes.twist) {
      parts.twist_rad = angle_rad;
    } else {
      parts.swing_rad += angle_rad * axes.columns.col(i);
    }
  }
  return Eigen::Quaterniond(&joint.rest[offset]) *
         join_swing_twist(parts, joint.rotation_limits.twist_axis);
}

}  // namespace

std::vector<Dial> read_dials(const Skeleton& skeleton, const SkeletonJoint& joint,
                             std::span<const double> pose) {
  std::vector<Dial> dials;
  if (joint.width == 0) return dials;
  const auto values = pose.subspan(joint.offset, joint.width);
  const auto add_length = [&](std::string label, int at, Range limits) {
    dials.push_back({std::move(label), Dial::kLength, values[at],
                     closed(limits, values[at], joint.rest[at], skeleton.size)});
  };
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  if (rotation.width == 0) {
    for (int i = 0; i < joint.width; ++i) {
      const bool planar = joint.kind == JointKind::kPlanar;
      const Range limits = i < limit_count(joint.kind) ? joint.limits[i] : Range{};
      const bool numbered = joint.width > 1 && i < 2;
      const std::string number = numbered ? " " + std::to_string(i + 1) : "";
      if (joint.kind == JointKind::kPrismatic || (planar && i < 2)) {
        add_length("Slide" + number, i, limits);
      } else {
        dials.push_back(angle_dial("Angle" + number, values[i], limits));
      }
    }
    return dials;
  }
  add_turn_dials(joint, rotation.offset, values, dials);
  const Slice translation = channel_slice(joint, Channel::kTranslation);
  for (int i = 0; i < translation.width; ++i) {
    add_length(std::string("Move ") + kAxisNames[i], translation.offset + i, {});
  }
  const Slice weights = channel_slice(joint, Channel::kWeights);
  for (int i = 0; i < weights.width; ++i) {
    const double weight = values[weights.offset + i];
    dials.push_back({"Morph " + std::to_string(i + 1),
                     Dial::kWeight,
                     weight,
                     {std::min(0.0, weight), std::max(1.0, weight)}});
  }
  return dials;
}

std::vector<double> dialled_values(const SkeletonJoint& joint, std::span<const Dial> dials,
                                   std::span<const double> pose) {
  const auto own = pose.subspan(joint.offset, joint.width);
  std::vector<double> values(own.begin(), own.end());
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  if (rotation.width == 0) {
    for (int i = 0; i < joint.width; ++i) {
      values[i] = dials[i].value / (dials[i].unit == Dial::kDegrees ? kDegreesPerRadian : 1);
    }
    return values;
  }
  Eigen::Vector4d::Map(&values[rotation.offset]) =
      dialled_rotation(joint, rotation.offset, dials).coeffs();
  int next = 3;
  for (const Channel channel : {Channel::kTranslation, Channel::kWeights}) {
    const Slice slice = channel_slice(joint, channel);
    for (int i = 0; i < slice.width; ++i) values[slice.offset + i] = dials[next++].value;
  }
  return values;
}

}  // namespace rigcast::viewer::panels
