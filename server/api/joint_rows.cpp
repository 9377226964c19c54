#include "server/api/joint_rows.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/kinematics/loops.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"
#include "common/model/validate.h"

namespace rigcast::api {
namespace {

int columns_of(const SkeletonJoint& joint) { return joint.leader >= 0 ? 1 : joint.width; }

void require_settable_once(const Skeleton& skeleton, const std::vector<int>& joints) {
  std::vector<bool> seen(skeleton.joints.size());
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    if (columns_of(joint) == 0) refuse("joint '{}' is fixed, and has no value", joint.name);
    if (seen[index]) refuse("joint '{}' is named twice", joint.name);
    seen[index] = true;
  }
}

std::vector<int> joints_with_values(const Skeleton& skeleton) {
  std::vector<int> joints;
  for (int index = 0; index < std::ssize(skeleton.joints); ++index) {
    if (skeleton.joints[index].width > 0) joints.push_back(index);
  }
  return joints;
}

}  // namespace

JointRows::JointRows(const Skeleton& skeleton, const Pose& pose, std::vector<int> named_joints,
                     std::span<const double> values)
    : skeleton_(skeleton),
      pose_(pose),
      values_(values),
      given_joints_(named_joints.empty() ? joints_with_values(skeleton) : std::move(named_joints)) {
  require_settable_once(skeleton, given_joints_);
  for (const int index : given_joints_) {
    const SkeletonJoint& joint = skeleton.joints[index];
    const Slice rotation = channel_slice(joint, Channel::kRotation);
    if (rotation.width > 0) quaternion_columns_.push_back(given_width_ + rotation.offset);
    given_width_ += columns_of(joint);
    if (joint.leader < 0) joints_.push_back(index);
  }
  if (joints_.empty()) {
    refuse("no joint with values of its own is given, so rows would not differ; use ComputeFk");
  }
  if (values.size() % given_width_ != 0) {
    refuse("the {} numbers in `values` are not whole rows; these joints take {} in each",
           values.size(), given_width_);
  }
  closes_loops_ = leaves_loops_to_close(skeleton, joints_);
  if (closes_loops_) joints_ = joints_with_values(skeleton);
}

void JointRows::read(std::size_t first, std::size_t count, std::vector<double>& rows) const {
  const std::span<const double> slice = values_.subspan(first * given_width_, count * given_width_);
  const bool as_given = !closes_loops_ && joints_.size() == given_joints_.size();
  const std::size_t width = as_given ? given_width_ : ik::packed_width(skeleton_, joints_);
  std::vector<double> copy;
  std::vector<double>& given = as_given ? rows : copy;
  given.assign(slice.begin(), slice.end());
  rows.resize(count * width);
  Pose pose;
  for (std::size_t row = 0; row < count; ++row) {
    try {
      const auto numbers = std::span(given).subspan(row * given_width_, given_width_);
      clean(numbers);
      if (as_given) continue;
      complete(numbers, pose);
      ik::pack(skeleton_, joints_, pose, std::span(rows).subspan(row * width, width));
    } catch (const Error& error) {
      fail(error.code(), "row {}: {}", first + row, error.what());
    }
  }
}

void JointRows::clean(std::span<double> given) const {
  require_finite(given, "a value");
  for (const std::size_t column : quaternion_columns_) {
    Eigen::Map<Eigen::Quaterniond> rotation(&given[column]);
    rotation = unit_quaternion(rotation);
  }
}

void JointRows::complete(std::span<const double> given, Pose& pose) const {
  pose = pose_;
  std::vector<std::pair<const SkeletonJoint*, double>> followers;
  for (const int index : given_joints_) {
    const SkeletonJoint& joint = skeleton_.joints[index];
    if (joint.leader >= 0) followers.emplace_back(&joint, given.front());
    std::ranges::copy(given.first(joint.width), pose.begin() + joint.offset);
    given = given.subspan(columns_of(joint));
  }
  for (const auto& [follower, value] : followers) {
    require_agreeing_follower(skeleton_, *follower, value, pose);
  }
  if (closes_loops_) ik::close_loops_or_fail(skeleton_, pose_, given_joints_, pose);
}

}  // namespace rigcast::api
