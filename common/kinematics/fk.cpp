#include "common/kinematics/fk.h"

#include <cmath>

#include "common/base/error.h"
#include "common/kinematics/joint_motion.h"

namespace rigcast {
namespace {

// product = a * b, where `product` may be either. Whole columns of four vectorise, which the 3 by 3
// blocks of Eigen's own product of transforms do not.
[[gnu::always_inline]] inline void multiply(const Eigen::Affine3d& a, const Eigen::Affine3d& b,
                                            Eigen::Affine3d& product) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `product` may overwrite it.
  const Eigen::Matrix4d left = a.matrix();
#pragma GCC unroll 4
  for (int k = 0; k < 4; ++k) {
    Eigen::Vector4d column = left.col(0) * b(0, k) + left.col(1) * b(1, k) + left.col(2) * b(2, k);
    if (k == 3) column += left.col(3);
    product.matrix().col(k) = column;
  }
}

// The coordinate axis that a unit vector lies along, either way, or -1.
int coordinate_axis(const Eigen::Vector3d& axis) {
  if (axis.x() == 0) return axis.y() == 0 ? 2 : axis.z() == 0 ? 1 : -1;
  return axis.y() == 0 && axis.z() == 0 ? 0 : -1;
}

// frame = frame * joint_motion(). The commonest joints change only a column or two.
[[gnu::always_inline]] inline void apply_joint(const SkeletonJoint& joint,
                                               std::span<const double> pose,
                                               Eigen::Affine3d& frame) {
  Eigen::Matrix4d& columns = frame.matrix();
  const bool turns = joint.kind == JointKind::kRevolute || joint.kind == JointKind::kContinuous;
  if (const int axis = turns ? coordinate_axis(joint.axis) : -1; axis >= 0) {
    const double angle = scalar_value(joint, pose);
    const double cos = std::cos(angle);
    const double sin = std::sin(angle) * joint.axis[axis];
    const Eigen::Vector4d first = columns.col((axis + 1) % 3);
    const Eigen::Vector4d second = columns.col((axis + 2) % 3);
    columns.col((axis + 1) % 3) = cos * first + sin * second;
    columns.col((axis + 2) % 3) = cos * second - sin * first;
  } else if (joint.kind == JointKind::kPrismatic) {
    columns.col(3) += columns.leftCols<3>() * (joint.axis * scalar_value(joint, pose));
  } else if (joint.kind != JointKind::kFixed) {
    multiply(frame, joint_motion(joint, pose), frame);
  }
}

}  // namespace

Eigen::Affine3d parent_from_node(const Skeleton& skeleton, std::span<const double> pose, int node) {
  Eigen::Affine3d frame = skeleton.parent_from_joint[node];
  const int joint = skeleton.nodes[node].joint;
  if (joint >= 0) apply_joint(skeleton.joints[joint], pose, frame);
  return frame;
}

void forward_kinematics(const Skeleton& skeleton, std::span<const double> pose,
                        std::vector<Eigen::Affine3d>& world_from_node) {
  world_from_node.resize(skeleton.nodes.size());
  for (int index = 0; index < std::ssize(skeleton.nodes); ++index) {
    const SkeletonNode& node = skeleton.nodes[index];
    Eigen::Affine3d& frame = world_from_node[index];
    if (node.parent < 0) {
      frame = skeleton.parent_from_joint[index];
    } else {
      multiply(world_from_node[node.parent], skeleton.parent_from_joint[index], frame);
    }
    if (node.joint >= 0) apply_joint(skeleton.joints[node.joint], pose, frame);
  }
}

Eigen::Affine3d world_from_node(const Skeleton& skeleton, std::span<const double> pose, int node) {
  Eigen::Affine3d ancestor_from_node = Eigen::Affine3d::Identity();
  for (; node >= 0; node = skeleton.nodes[node].parent) {
    multiply(parent_from_node(skeleton, pose, node), ancestor_from_node, ancestor_from_node);
  }
  return ancestor_from_node;
}

Eigen::Affine3d node_from_world(const Skeleton& skeleton, int node,
                                const Eigen::Affine3d& world_from_node) {
  // The volume is judged against the axes' lengths, so that a tiny node is not taken for a flat
  // one.
  const Eigen::Matrix3d linear = world_from_node.linear();
  if (!(std::abs(linear.determinant()) > 1e-12 * linear.colwise().norm().prod())) {
    refuse("node '{}' is scaled flat, so nothing can be given in its coordinates",
           skeleton.nodes[node].name);
  }
  return world_from_node.inverse();
}

}  // namespace rigcast
