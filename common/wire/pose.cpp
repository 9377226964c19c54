#include "common/wire/pose.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "common/model/validate.h"
#include "common/wire/geometry.h"

namespace rigcast::wire {
namespace {

std::string_view fields_of(const Joint& joint) {
  if (is_scalar(joint.kind)) return "'value'";
  switch (joint.kind) {
    case JointKind::kFixed:
      return "no values";
    case JointKind::kBall:
      return "'rotation'";
    case JointKind::kFree:
      return "'translation' and 'rotation'";
    case JointKind::kCharacter:
      return value_count(joint) > 10 ? "'translation', 'rotation', 'scale' and 'weights'"
                                     : "'translation', 'rotation' and 'scale'";
    default:
      return "'values'";
  }
}

// Where the numbers of the message's `field` go.
std::span<double> place_of(const Joint& joint, Channel channel, std::string_view field,
                           std::span<double> values) {
  const Slice slice = channel_slice(joint, channel);
  if (slice.width == 0 || (field == "value") != is_scalar(joint.kind)) {
    refuse("a {} joint takes {}, not '{}'", to_string(joint.kind), fields_of(joint), field);
  }
  return values.subspan(slice.offset, slice.width);
}

void read_list(const Joint& joint, Channel channel,
               const google::protobuf::RepeatedField<double>& given, std::span<double> values) {
  if (given.empty()) return;
  const std::span<double> place = place_of(joint, channel, to_string(channel), values);
  if (given.size() != std::ssize(place)) {
    refuse("'{}' takes {} numbers, not {}", to_string(channel), place.size(), given.size());
  }
  require_finite({given.data(), place.size()}, to_string(channel));
  std::ranges::copy(given, place.begin());
}

}  // namespace

void read_values(const Joint& joint, const v1::JointValue& given, std::span<double> values) {
  const auto place = [&](Channel channel) {
    return place_of(joint, channel, to_string(channel), values).data();
  };
  if (given.has_value()) {
    place_of(joint, Channel::kValues, "value", values).front() = read(given.value(), "the value");
  }
  if (given.has_translation()) {
    Eigen::Vector3d::Map(place(Channel::kTranslation)) = read(given.translation(), "translation");
  }
  if (given.has_rotation()) {
    Eigen::Vector4d::Map(place(Channel::kRotation)) = read(given.rotation(), "rotation").coeffs();
  }
  if (given.has_scale()) {
    Eigen::Vector3d::Map(place(Channel::kScale)) = read(given.scale(), "scale");
  }
  read_list(joint, Channel::kValues, given.values(), values);
  read_list(joint, Channel::kWeights, given.weights(), values);
}

void write_values(const Joint& joint, std::span<const double> values, v1::JointValue& out) {
  if (is_scalar(joint.kind)) {
    out.set_value(values.front());
    return;
  }
  const auto part = [&](Channel channel) {
    const Slice slice = channel_slice(joint, channel);
    return values.subspan(slice.offset, slice.width);
  };
  if (const auto numbers = part(Channel::kTranslation); !numbers.empty()) {
    write(Eigen::Vector3d(numbers.data()), *out.mutable_translation());
  }
  if (const auto numbers = part(Channel::kRotation); !numbers.empty()) {
    write(Eigen::Quaterniond(numbers.data()), *out.mutable_rotation());
  }
  if (const auto numbers = part(Channel::kScale); !numbers.empty()) {
    write(Eigen::Vector3d(numbers.data()), *out.mutable_scale());
  }
  for (const double number : part(Channel::kValues)) out.add_values(number);
  for (const double number : part(Channel::kWeights)) out.add_weights(number);
}

std::vector<int> read_joints(const Skeleton& skeleton, const JointMap& joints,
                             std::span<double> pose) {
  std::vector<int> indices;
  indices.reserve(joints.size());
  std::vector<std::pair<const SkeletonJoint*, double>> followers;
  for (const auto& entry : joints) {
    const int index = skeleton.joint_index.at(entry.first);
    const SkeletonJoint& joint = skeleton.joints[index];
    std::span<double> values = pose.subspan(joint.offset, joint.width);
    if (joint.leader < 0) {
      indices.push_back(index);
    } else {
      values = {&followers.emplace_back(&joint, 0).second, 1};
    }
    in_context("joint", joint.name, [&] { read_values(joint, entry.second, values); });
  }
  for (const auto& [follower, value] : followers) {
    require_agreeing_follower(skeleton, *follower, value, pose);
  }
  std::ranges::sort(indices);
  return indices;
}

void write_joint(const SkeletonJoint& joint, std::span<const double> pose, JointMap& out) {
  if (joint.width > 0)
    write_values(joint, pose.subspan(joint.offset, joint.width), out[joint.name]);
}

v1::JointKind to_wire(JointKind kind) {
  static_assert(v1::JOINT_KIND_CHARACTER == static_cast<int>(JointKind::kCharacter) + 1);
  return static_cast<v1::JointKind>(static_cast<int>(kind) + 1);
}

}  // namespace rigcast::wire
