#include "common/kinematics/linkage.h"

#include <algorithm>

#include "common/kinematics/joint_motion.h"

namespace rigcast {
namespace {

bool is_exact_rotation(const Eigen::Matrix3d& linear) {
  return (linear.transpose() * linear - Eigen::Matrix3d::Identity()).squaredNorm() < 1e-27 &&
         linear.determinant() > 0;
}

}  // namespace

void Linkage::clear() {
  links_.assign(1, MovingLink());
  held_numbers_.clear();
}

Anchor Linkage::add_node(const Skeleton& skeleton, std::span<const double> pose, int node,
                         const Anchor& parent, Moves moves) {
  Anchor anchor{parent.link_from_node * skeleton.parent_from_joint[node], parent.link};
  const int index = skeleton.nodes[node].joint;
  if (index >= 0 && skeleton.joints[index].kind != JointKind::kFixed) {
    const SkeletonJoint& joint = skeleton.joints[index];
    if (moves == Moves::kNothing) {
      anchor.link_from_node = anchor.link_from_node * joint_motion(joint, pose);
      note_held(pose, joint.offset, std::max(joint.width, 1));
    } else if (channel_slice(joint, Channel::kRotation).width > 0) {
      add_channels(joint, pose, moves, anchor);
    } else {
      add_joint(joint, anchor);
    }
  }
  anchor.is_rigid =
      links_[anchor.link].is_rigid && is_exact_rotation(anchor.link_from_node.linear());
  return anchor;
}

bool Linkage::is_built_for(std::span<const double> pose) const {
  return std::ranges::all_of(held_numbers_,
                             [&](const auto& held) { return pose[held.first] == held.second; });
}

void Linkage::add_joint(const SkeletonJoint& joint, Anchor& anchor) {
  using enum MovingLink::Kind;
  if (is_scalar(joint.kind)) {
    add_axis(joint.kind == JointKind::kPrismatic ? kSlide : kTurn, joint.axis, joint.offset,
             anchor);
    links_.back().follows = joint.leader >= 0;
    links_.back().multiplier = joint.leader_scale;
    links_.back().shift = joint.leader_shift;
  } else if (joint.kind == JointKind::kUniversal) {
    add_axis(kTurn, joint.axis, joint.offset, anchor);
    add_axis(kTurn, joint.second_axis, joint.offset + 1, anchor);
  } else if (joint.kind == JointKind::kPlanar) {
    add_axis(kSlide, joint.second_axis, joint.offset, anchor);
    add_axis(kSlide, joint.axis.cross(joint.second_axis), joint.offset + 1, anchor);
    add_axis(kTurn, joint.axis, joint.offset + 2, anchor);
  }
}

// For a ball, free or character joint.
void Linkage::add_channels(const SkeletonJoint& joint, std::span<const double> pose, Moves moves,
                           Anchor& anchor) {
  using enum MovingLink::Kind;
  const Slice translation = channel_slice(joint, Channel::kTranslation);
  if (const int at = joint.offset + translation.offset; translation.width > 0) {
    if (moves == Moves::kNumbers) {
      add_link(kTranslate, at, anchor);
    } else if (joint.dofs > 3) {
      for (int i = 0; i < 3; ++i) add_axis(kSlide, Eigen::Vector3d::Unit(i), at + i, anchor);
    } else {
      anchor.link_from_node.translate(Eigen::Vector3d(&pose[at]));
      note_held(pose, at, 3);
    }
  }
  add_link(kBall, joint.offset + channel_slice(joint, Channel::kRotation).offset, anchor);
  const Slice scale = channel_slice(joint, Channel::kScale);
  if (const int at = joint.offset + scale.offset; scale.width > 0) {
    if (moves == Moves::kNumbers) {
      add_link(kScale, at, anchor);
    } else {
      anchor.link_from_node.scale(Eigen::Vector3d(&pose[at]));
      note_held(pose, at, 3);
    }
  }
}

void Linkage::add_axis(MovingLink::Kind kind, const Eigen::Vector3d& axis, int pose_offset,
                       Anchor& anchor) {
  if (axis == Eigen::Vector3d::UnitZ()) return add_link(kind, pose_offset, anchor);
  const Eigen::Vector3d x = axis.unitOrthogonal();
  Eigen::Matrix3d node_from_link;
  node_from_link << x, axis.cross(x), axis;
  anchor.link_from_node.linear() *= node_from_link;
  add_link(kind, pose_offset, anchor);
  anchor.link_from_node.linear() = node_from_link.transpose();
}

void Linkage::add_link(MovingLink::Kind kind, int pose_offset, Anchor& anchor) {
  const bool is_rigid = links_[anchor.link].is_rigid && kind != MovingLink::Kind::kScale &&
                        is_exact_rotation(anchor.link_from_node.linear());
  links_.push_back({.parent_from_base = anchor.link_from_node,
                    .kind = kind,
                    .parent = anchor.link,
                    .pose_offset = pose_offset,
                    .is_rigid = is_rigid});
  anchor = {.link = static_cast<int>(links_.size()) - 1};
}

void Linkage::note_held(std::span<const double> pose, int offset, int width) {
  for (int at = offset; at < offset + width; ++at) held_numbers_.emplace_back(at, pose[at]);
}

}  // namespace rigcast
