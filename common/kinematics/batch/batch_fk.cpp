#include "common/kinematics/batch/batch_fk.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cassert>
#include <numeric>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace batch_fk {
namespace {

Triple to_triple(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

bool is_rotation(const Eigen::Matrix3d& linear) {
  return (linear.transpose() * linear).isIdentity(1e-14) && linear.determinant() > 0;
}

class Compiler {
 public:
  Compiler(const Skeleton& skeleton, std::span<const double> pose, std::span<const int> joints,
           Program& program, Scratch& scratch)
      : skeleton_(skeleton),
        pose_(pose),
        program_(program),
        scratch_(scratch),
        column_of_number_(pose.size(), -1) {
    for (const int index : joints) {
      const SkeletonJoint& joint = skeleton.joints[index];
      for (int i = 0; i < joint.width; ++i) {
        column_of_number_[joint.offset + i] = static_cast<int>(program.row_width++);
      }
    }
  }

  void add_step(int node, int parent_slot, int slot, int outputs) {
    const Eigen::Affine3d& parent_from_joint = skeleton_.parent_from_joint[node];
    const Eigen::Matrix3d linear = parent_from_joint.linear();
    const Eigen::Quaterniond rotation = Eigen::Quaterniond(linear).normalized();
    program_.rigid = program_.rigid && is_rotation(linear);
    const std::size_t first_motion = program_.motions.size();
    if (const int joint = skeleton_.nodes[node].joint; joint >= 0)
      add_joint(skeleton_.joints[joint]);
    program_.steps.push_back({.parent_slot = parent_slot,
                              .slot = slot,
                              .translation = to_triple(parent_from_joint.translation()),
                              .linear_columns = {to_triple(linear.col(0)), to_triple(linear.col(1)),
                                                 to_triple(linear.col(2))},
                              .rotation = {rotation.x(), rotation.y(), rotation.z(), rotation.w()},
                              .translates = !parent_from_joint.translation().isZero(0),
                              .transforms = !linear.isIdentity(0),
                              .motions = static_cast<int>(program_.motions.size() - first_motion),
                              .outputs = outputs});
  }

 private:
  // Makes inputs of a run of the pose's numbers, and returns the first.
  int add_inputs(int offset, int count) {
    const int first = static_cast<int>(scratch_.inputs.size());
    for (int i = 0; i < count; ++i) {
      scratch_.inputs.emplace_back().lane.fill(pose_[offset + i]);
      const int column = column_of_number_[offset + i];
      if (column >= 0) program_.row_inputs.emplace_back(first + i, column);
    }
    return first;
  }

  void add_joint(const SkeletonJoint& joint) {
    using enum Motion::Kind;
    const auto scalar = [&](Motion::Kind kind, int number, const Eigen::Vector3d& axis) {
      program_.motions.push_back({kind, add_inputs(joint.offset + number, 1), to_triple(axis),
                                  joint.leader_scale, joint.leader_shift});
    };
    const auto channel = [&](Motion::Kind kind, Channel which) {
      const Slice slice = channel_slice(joint, which);
      if (slice.width == 0) return;
      program_.motions.push_back({kind, add_inputs(joint.offset + slice.offset, slice.width)});
      program_.rigid = program_.rigid && kind != kScale;
    };
    if (is_scalar(joint.kind)) {
      scalar(joint.kind == JointKind::kPrismatic ? kSlide : kTurn, 0, joint.axis);
    } else if (joint.kind == JointKind::kUniversal) {
      scalar(kTurn, 0, joint.axis);
      scalar(kTurn, 1, joint.second_axis);
    } else if (joint.kind == JointKind::kPlanar) {
      scalar(kSlide, 0, joint.second_axis);
      scalar(kSlide, 1, joint.axis.cross(joint.second_axis));
      scalar(kTurn, 2, joint.axis);
    } else {
      channel(kTranslate, Channel::kTranslation);
      channel(kRotate, Channel::kRotation);
      channel(kScale, Channel::kScale);
    }
  }

  const Skeleton& skeleton_;
  std::span<const double> pose_;
  Program& program_;
  Scratch& scratch_;
  std::vector<int> column_of_number_;
};

}  // namespace

std::array<double, 4> nearest_quaternion(const std::array<Triple, 3>& columns) {
  Eigen::Matrix3d linear;
  for (int k = 0; k < 3; ++k) linear.col(k) = Eigen::Vector3d(columns[k].data());
  const Eigen::Quaterniond rotation(nearest_rotation(linear));
  return {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

}  // namespace batch_fk

BatchFk::BatchFk(const Skeleton& skeleton, std::span<const double> pose,
                 std::span<const int> joints, std::span<const int> nodes) {
  program_.outputs.resize(nodes.size());
  std::iota(program_.outputs.begin(), program_.outputs.end(), 0);
  std::ranges::stable_sort(program_.outputs, {}, [&](int output) { return nodes[output]; });

  // The last two are indexed by node + 1, so that the world has a place.
  const int count = static_cast<int>(skeleton.nodes.size());
  std::vector<int> outputs(count);
  std::vector<int> last_child(count + 1, -1);
  std::vector<int> slot(count + 1);
  for (const int node : nodes) ++outputs[node];
  const auto needed = [&](int node) { return outputs[node] > 0 || last_child[node + 1] >= 0; };
  for (int node = count - 1; node >= 0; --node) {
    int& last = last_child[skeleton.nodes[node].parent + 1];
    if (needed(node) && last < 0) last = node;
  }

  batch_fk::Compiler compiler(skeleton, pose, joints, program_, scratch_);
  for (int node = 0; node < count; ++node) {
    if (!needed(node)) continue;
    const int parent = skeleton.nodes[node].parent + 1;
    slot[node + 1] = slot[parent] + (last_child[parent] == node ? 0 : 1);
    compiler.add_step(node, slot[parent], slot[node + 1], outputs[node]);
  }
  scratch_.slots.resize(std::ranges::max(slot) + 1);
}

void BatchFk::run(std::span<const double> values, std::span<double> frames) {
  if (frames.empty()) return;
  assert(frames.size() / frames_width() * values_width() == values.size());
  batch_fk::run_program(program_, values, frames, scratch_);
}

}  // namespace rigcast
