#include "common/kinematics/joint_table.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "common/model/limits.h"
#include "common/model/rotation.h"
#include "common/model/validate.h"

namespace rigcast {
namespace {

// Those that are of unit length already keep their bits.
void make_unit(Eigen::Vector3d& axis) {
  if (std::abs(axis.squaredNorm() - 1) > 1e-15) axis.normalize();
}

void settle_axes(Joint& joint) {
  make_unit(joint.axis);
  make_unit(joint.rotation_limits.twist_axis);
  if (joint.kind != JointKind::kUniversal && joint.kind != JointKind::kPlanar) return;
  const bool given = !joint.second_axis.isZero(0);
  if (!given) {
    int nearest = 0;
    joint.axis.cwiseAbs().maxCoeff(&nearest);
    joint.second_axis = Eigen::Vector3d::Unit((nearest + 1) % 3);
  }
  if (!given || joint.kind == JointKind::kPlanar) {
    joint.second_axis -= joint.axis * joint.axis.dot(joint.second_axis);
  }
  make_unit(joint.second_axis);
}

void settle_rest(Joint& joint) {
  if (joint.rest.empty()) joint.rest = neutral_values(joint.kind);
  for (int i = 0; i < std::ssize(joint.limits); ++i) {
    Range& range = joint.limits.at(i);
    if (i < limit_count(joint.kind)) {
      joint.rest[i] = std::clamp(joint.rest[i], range.lower, range.upper);
    } else {
      range = {};
    }
  }
  if (const Slice slice = channel_slice(joint, Channel::kRotation); slice.width > 0) {
    Eigen::Map<Eigen::Quaterniond> rotation(&joint.rest[slice.offset]);
    rotation = unit_quaternion(rotation);
  }
}

int dof_count(const Joint& joint) {
  switch (joint.kind) {
    case JointKind::kBall:
      return 3;
    case JointKind::kFree:
      return 6;
    case JointKind::kCharacter:
      return joint.motion_root ? 6 : 3;
    default:
      return value_count(joint);
  }
}

void lay_out(SkeletonJoint& joint, Skeleton& skeleton) {
  joint.offset = static_cast<int>(skeleton.rest_pose.size());
  joint.dof_offset = skeleton.dofs;
  if (joint.mimic) return;
  joint.width = value_count(joint);
  joint.dofs = dof_count(joint);
  skeleton.dofs += joint.dofs;
  skeleton.rest_pose.insert(skeleton.rest_pose.end(), joint.rest.begin(), joint.rest.end());
  if (skeleton.rest_pose.size() > kMaxPoseSize) {
    refuse("the rig's pose has more than {} numbers, which is the limit", kMaxPoseSize);
  }
}

void collect_joints(const InstancedRig& rig, Skeleton& skeleton) {
  std::vector<bool> moves(skeleton.nodes.size());
  for (int index = 0; index < std::ssize(skeleton.nodes); ++index) {
    SkeletonNode& node = skeleton.nodes[index];
    const bool parent_moves = node.parent >= 0 && moves[node.parent];
    moves[index] = parent_moves;
    if (!node.source->joint) continue;

    node.joint = static_cast<int>(skeleton.joints.size());
    SkeletonJoint& joint = skeleton.joints.emplace_back();
    static_cast<Joint&>(joint) = *node.source->joint;
    const std::string& prefix = rig.instances[rig.nodes[index].instance].prefix;
    joint.name = joint.name.empty() ? node.name : prefix + joint.name;
    if (!prefix.empty()) require_name(joint.name, "joint");
    skeleton.joint_index.add(joint.name, node.joint);
    joint.node = index;
    joint.motion_root = joint.motion_root || (joint.kind == JointKind::kFree && !parent_moves);
    moves[index] = parent_moves || joint.kind != JointKind::kFixed;
    settle_axes(joint);
    settle_rest(joint);
    lay_out(joint, skeleton);
  }
}

// Tries "a/b/name", then "a/name", then "name".
int find_leader(const Skeleton& skeleton, std::string prefix, const std::string& name) {
  while (!prefix.empty()) {
    if (const int found = skeleton.joint_index.find(prefix + name); found >= 0) return found;
    prefix.pop_back();
    prefix.erase(prefix.rfind('/') + 1);
  }
  return skeleton.joint_index.at(name);
}

// For each joint, the one that it mimics directly, or -1.
std::vector<int> link_mimics(const InstancedRig& rig, Skeleton& skeleton) {
  std::vector<int> leaders(skeleton.joints.size(), -1);
  for (std::size_t i = 0; i < leaders.size(); ++i) {
    SkeletonJoint& joint = skeleton.joints[i];
    if (!joint.mimic) continue;
    in_context("mimic of joint", joint.name, [&] {
      const std::string& prefix = rig.instances[rig.nodes[joint.node].instance].prefix;
      leaders[i] = find_leader(skeleton, prefix, joint.mimic->leader);
      const SkeletonJoint& leader = skeleton.joints[leaders[i]];
      if (!is_scalar(leader.kind)) {
        refuse("its leader '{}' is a {} joint, which has no single value", leader.name,
               to_string(leader.kind));
      }
      joint.mimic->leader = leader.name;
    });
  }
  return leaders;
}

void follow(SkeletonJoint& joint, const SkeletonJoint& leader, int leader_index) {
  joint.leader = leader.leader >= 0 ? leader.leader : leader_index;
  joint.leader_scale = joint.mimic->multiplier * leader.leader_scale;
  joint.leader_shift = joint.mimic->multiplier * leader.leader_shift + joint.mimic->offset;
  joint.offset = leader.offset;
  joint.dof_offset = leader.dof_offset;
  in_context("mimic of joint", joint.name, [&] {
    require_finite(std::array{joint.leader_scale, joint.leader_shift}, "its chain of couplings");
  });
}

void multiply_out_mimics(const std::vector<int>& leaders, std::vector<SkeletonJoint>& joints) {
  std::vector<bool> seen(joints.size());
  std::vector<int> chain;
  for (int start = 0; start < std::ssize(joints); ++start) {
    for (int j = start; joints[j].mimic && joints[j].leader < 0; j = leaders[j]) {
      if (seen[j]) {
        std::vector<std::string_view> names;
        for (auto link = std::ranges::find(chain, j); link != chain.end(); ++link) {
          names.emplace_back(joints[*link].name);
        }
        refuse("joints mimic each other in a cycle: {}", describe_cycle(names));
      }
      seen[j] = true;
      chain.push_back(j);
    }
    for (; !chain.empty(); chain.pop_back()) {
      const int leader = leaders[chain.back()];
      follow(joints[chain.back()], joints[leader], leader);
    }
  }
}

}  // namespace

void add_joints(const InstancedRig& rig, Skeleton& skeleton) {
  const auto count = std::ranges::count_if(
      rig.nodes, [](const InstancedNode& node) { return node.source->joint.has_value(); });
  skeleton.joints.reserve(count);
  skeleton.joint_index.reserve(count);
  collect_joints(rig, skeleton);
  multiply_out_mimics(link_mimics(rig, skeleton), skeleton.joints);
  clamp_to_limits(skeleton, skeleton.rest_pose);
}

}  // namespace rigcast
