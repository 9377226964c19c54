#include "viewer/panels/joints/slider_fields.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <variant>

#include "common/model/rotation.h"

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

SliderField angle_field(std::string label, double angle_rad, Range limits_rad) {
  const Range range = closed(limits_rad, angle_rad, 0, std::numbers::pi);
  return {std::move(label),
          SliderField::kDegrees,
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

void add_rotation_fields(const SkeletonJoint& joint, int offset, std::span<const double> values,
                         std::vector<SliderField>& fields) {
  const RotationLimits& limits = joint.rotation_limits;
  const Eigen::Quaterniond turn =
      Eigen::Quaterniond(&joint.rest[offset]).conjugate() * Eigen::Quaterniond(&values[offset]);
  const SwingTwist parts = split_swing_twist(turn, limits.twist_axis);
  const TurnAxes axes(limits.twist_axis);
  for (int i = 0; i < 3; ++i) {
    fields.push_back(i == axes.twist ? angle_field(std::string("Twist ") + kAxisNames[i],
                                                   parts.twist_rad, limits.twist_rad)
                                     : angle_field(std::string("Swing ") + kAxisNames[i],
                                                   parts.swing_rad.dot(axes.columns.col(i)),
                                                   {-limits.swing_rad, limits.swing_rad}));
  }
}

Eigen::Quaterniond rotation_from_fields(const SkeletonJoint& joint, int offset,
                                        std::span<const SliderField> fields) {
  const TurnAxes axes(joint.rotation_limits.twist_axis);
  SwingTwist parts;
  for (int i = 0; i < 3; ++i) {
    const double angle_rad = fields[i].value / kDegreesPerRadian;
    if (i == axes.twist) {
      parts.twist_rad = angle_rad;
    } else {
      parts.swing_rad += angle_rad * axes.columns.col(i);
    }
  }
  return Eigen::Quaterniond(&joint.rest[offset]) *
         join_swing_twist(parts, joint.rotation_limits.twist_axis);
}

// The first name that a mesh of the node has for the target, or else its number.
std::string morph_label(const Node& node, std::size_t target) {
  for (const Shape& shape : node.shapes) {
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    if (mesh != nullptr && target < mesh->morph_names.size() &&
        !mesh->morph_names[target].empty()) {
      return mesh->morph_names[target];
    }
  }
  return "Morph " + std::to_string(target + 1);
}

}  // namespace

std::vector<SliderField> read_slider_fields(const Skeleton& skeleton, const SkeletonJoint& joint,
                                            std::span<const double> pose) {
  std::vector<SliderField> fields;
  if (joint.width == 0) return fields;
  const auto values = pose.subspan(joint.offset, joint.width);
  const auto add_length = [&](std::string label, int at, Range limits) {
    fields.push_back({std::move(label), SliderField::kLength, values[at],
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
        fields.push_back(angle_field("Angle" + number, values[i], limits));
      }
    }
    return fields;
  }
  add_rotation_fields(joint, rotation.offset, values, fields);
  const Slice translation = channel_slice(joint, Channel::kTranslation);
  for (int i = 0; i < translation.width; ++i) {
    add_length(std::string("Move ") + kAxisNames[i], translation.offset + i, {});
  }
  const Slice weights = channel_slice(joint, Channel::kWeights);
  for (int i = 0; i < weights.width; ++i) {
    const double weight = values[weights.offset + i];
    fields.push_back({morph_label(*skeleton.nodes[joint.node].source, i),
                      SliderField::kWeight,
                      weight,
                      {std::min(0.0, weight), std::max(1.0, weight)}});
  }
  return fields;
}

std::vector<double> values_from_fields(const SkeletonJoint& joint,
                                       std::span<const SliderField> fields,
                                       std::span<const double> pose) {
  const auto own = pose.subspan(joint.offset, joint.width);
  std::vector<double> values(own.begin(), own.end());
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  if (rotation.width == 0) {
    for (int i = 0; i < joint.width; ++i) {
      values[i] =
          fields[i].value / (fields[i].unit == SliderField::kDegrees ? kDegreesPerRadian : 1);
    }
    return values;
  }
  Eigen::Vector4d::Map(&values[rotation.offset]) =
      rotation_from_fields(joint, rotation.offset, fields).coeffs();
  int next = 3;
  for (const Channel channel : {Channel::kTranslation, Channel::kWeights}) {
    const Slice slice = channel_slice(joint, channel);
    for (int i = 0; i < slice.width; ++i) values[slice.offset + i] = fields[next++].value;
  }
  return values;
}

}  // namespace rigcast::viewer::panels
