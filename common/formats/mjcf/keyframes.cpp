#include "common/formats/mjcf/keyframes.h"

#include <algorithm>
#include <span>
#include <utility>

#include "common/kinematics/pose.h"
#include "common/model/limits.h"

namespace rigcast::formats::mjcf {
namespace {

constexpr std::size_t kMaxKeyframes = 1'000;

// For the main model and each attached one that has keys: its joints, in the order of its 'qpos'.
std::vector<std::vector<int>> joints_by_scope(const Model& model) {
  std::vector<bool> has_keys;
  has_keys.reserve(model.scopes.size());
  for (const Scope& scope : model.scopes) {
    has_keys.push_back(!scope.is_replica &&
                       !scope.description->document->entries("keyframe").empty());
  }
  std::vector<std::vector<int>> joints(model.scopes.size());
  for (const Body& body : model.bodies) {
    for (int scope = body.scope; scope >= 0; scope = model.scopes[scope].parent) {
      if (!has_keys[scope]) continue;
      joints[scope].insert(joints[scope].end(), body.joints.begin(), body.joints.end());
    }
  }
  return joints;
}

// Takes the joint's numbers from the front of `qpos`, or its reference value once that is empty.
std::vector<double> take_values(const Element& key, const Joint& joint,
                                std::span<const double>& qpos, Reading& reading) {
  std::vector<double> values = joint.rest;
  if (!qpos.empty()) {
    if (qpos.size() < values.size()) key.reject("its 'qpos' ends within joint '{}'", joint.name);
    std::copy_n(qpos.begin(), values.size(), values.begin());
    qpos = qpos.subspan(values.size());
    if (const Slice rotation = channel_slice(joint, Channel::kRotation); rotation.width > 0) {
      // MuJoCo takes a zero quaternion in a key for no rotation.
      Eigen::Map<Eigen::Vector4d> numbers(&values[rotation.offset]);
      if (numbers.isZero(0)) numbers[0] = 1;
      numbers = read_quaternion(key, "qpos", numbers).coeffs();
    }
  }
  SkeletonJoint alone{joint};
  alone.width = static_cast<int>(values.size());
  if (!joint.mimic && !within_limits(alone, values)) {
    reading.warn(key, "keyframes have joints beyond their limits, which were moved within");
    clamp_to_limits(alone, values);
  }
  return values;
}

// Empty if it is left out.
NamedState read_key(const Element& key, const std::vector<int>& joints, const Model& model,
                    Reading& reading) {
  const std::vector<double> numbers = key.numbers("qpos");
  std::size_t wanted = 0;
  for (const int joint : joints) wanted += model.joints[joint].joint.rest.size();
  // A short list is for the first joints, but only in a plain model is it sure which those are.
  const bool may_be_short = numbers.empty() || (model.scopes.size() == 1 && !model.lacks_bodies);
  if (numbers.size() > wanted || (numbers.size() < wanted && !may_be_short)) {
    reading.warn(key, fmt::format("keyframes whose 'qpos' is not {} long are left out", wanted));
    return {};
  }
  if (key.has("mpos") || key.has("mquat")) reading.warn(key, "keyframes do not move mocap bodies");
  NamedState state;
  std::span<const double> qpos = numbers;
  for (const int index : joints) {
    const Joint& joint = model.joints[index].joint;
    std::vector<double> values = take_values(key, joint, qpos, reading);
    if (!joint.mimic) state.joints.emplace_back(joint.name, std::move(values));
  }
  return state;
}

}  // namespace

std::vector<NamedState> read_keyframes(const Model& model, Reading& reading) {
  const std::vector<std::vector<int>> joints = joints_by_scope(model);
  std::vector<NamedState> states;
  UniqueNames names;
  std::size_t keys = 0;
  std::size_t values = 0;
  for (std::size_t scope = 0; scope < joints.size(); ++scope) {
    if (joints[scope].empty()) continue;
    for (const Element* key : model.scopes[scope].description->document->entries("keyframe")) {
      values += joints[scope].size();
      if (keys++ == kMaxKeyframes || values > kMaxPoseSize) {
        reading.warn(*key, "there are too many keyframes, so they are left out from this one on");
        return states;
      }
      NamedState state = read_key(*key, joints[scope], model, reading);
      if (state.joints.empty()) continue;
      const std::string name = key->text("name", fmt::format("key_{}", keys - 1));
      state.name = names.take(model.scopes[scope].full_name(name));
      states.push_back(std::move(state));
    }
  }
  return states;
}

}  // namespace rigcast::formats::mjcf
