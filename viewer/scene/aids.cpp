#include "viewer/scene/aids.h"

#include "common/kinematics/mass.h"
#include "common/surfaces/tessellate.h"
#include "viewer/scene/palette.h"

namespace rigcast::viewer {
namespace {

void add_frame(const Eigen::Affine3d& world_from_frame, double length, DrawList& list) {
  for (int axis = 0; axis < 3; ++axis) {
    add_arrow(world_from_frame.translation(),
              length * world_from_frame.linear().col(axis).normalized(), palette().axes[axis],
              list);
  }
}

void add_joint_axes(const Skeleton& skeleton, const SkeletonJoint& joint,
                    std::span<const Eigen::Affine3d> world_from_node, DrawList& list) {
  const Eigen::Affine3d& world_from_moved = world_from_node[joint.node];
  const auto add_axis = [&](const Eigen::Vector3d& direction) {
    const Eigen::Vector3d span = 0.12 * skeleton.size * direction.normalized();
    add_arrow(world_from_moved.translation() - span / 2, span, palette().joint_axis, list);
  };
  if (is_scalar(joint.kind) || joint.kind == JointKind::kPlanar) {
    add_axis(world_from_moved.linear() * joint.axis);
  } else if (joint.kind == JointKind::kUniversal) {
    // The first axis is fixed in the parent, and the second in the node.
    const int parent = skeleton.nodes[joint.node].parent;
    const Eigen::Vector3d in_parent = skeleton.parent_from_joint[joint.node].linear() * joint.axis;
    add_axis(parent < 0 ? in_parent : world_from_node[parent].linear() * in_parent);
    add_axis(world_from_moved.linear() * joint.second_axis);
  } else if (joint.kind != JointKind::kFixed) {
    const Eigen::Affine3d world_from_ball = Eigen::Translation3d(world_from_moved.translation()) *
                                            Eigen::Scaling(0.008 * skeleton.size);
    list.add(unit_ball(), palette().white, Layer::kOnTop,
             {world_from_ball, joint.node, palette().joint_axis});
  }
}

}  // namespace

Eigen::Affine3d world_from_segment(const Eigen::Vector3d& start, const Eigen::Vector3d& span,
                                   double radius, const Eigen::Matrix3d& roll_frame) {
  const Eigen::Vector3d z = span.normalized();
  // The first axis that is well clear of the segment. Picking the clearest would flicker between
  // two that are both square to it.
  Eigen::Vector3d x = z.unitOrthogonal();
  for (int axis = 0; axis < 3; ++axis) {
    const Eigen::Vector3d across = z.cross(roll_frame.col(axis).normalized());
    if (across.norm() > 0.6) {
      x = across.normalized();
      break;
    }
  }
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  transform.linear() << radius * x, radius * z.cross(x), span;
  transform.translation() = start;
  return transform;
}

const SurfacePtr& unit_ball() {
  static const SurfacePtr ball = make_surface(capsule(1, 0, 16));
  return ball;
}

void add_arrow(const Eigen::Vector3d& start, const Eigen::Vector3d& span, const Tint& tint,
               DrawList& list) {
  static const SurfacePtr shaft = make_surface(unit_cylinder(12));
  static const SurfacePtr tip = make_surface(unit_cone(12));
  const double length = span.norm();
  if (length == 0) return;
  list.add(shaft, palette().white, Layer::kOnTop,
           {world_from_segment(start + 0.4 * span, 0.8 * span, 0.025 * length), -1, tint});
  list.add(tip, palette().white, Layer::kOnTop,
           {world_from_segment(start + 0.9 * span, 0.2 * span, 0.07 * length), -1, tint});
}

void add_aids(const Skeleton& skeleton, std::span<const Eigen::Affine3d> world_from_node,
              const Display& display, DrawList& list) {
  if (display.joint_axes) {
    for (const SkeletonJoint& joint : skeleton.joints) {
      add_joint_axes(skeleton, joint, world_from_node, list);
    }
  }
  if (display.frames) {
    for (const Eigen::Affine3d& frame : world_from_node) {
      add_frame(frame, 0.05 * skeleton.size, list);
    }
  }
  if (display.selected_node >= 0 && display.selection_frame) {
    add_frame(world_from_node[display.selected_node], 0.1 * skeleton.size, list);
  }
}

void add_center_of_mass(const Skeleton& skeleton, std::span<const Eigen::Affine3d> world_from_node,
                        const Ground& ground, DrawList& list) {
  static const SurfacePtr rod = make_surface(unit_cylinder(16));
  const std::optional<CenterOfMass> center = center_of_mass(skeleton, world_from_node);
  if (!center) return;
  const auto add = [&](const SurfacePtr& surface, const Eigen::Affine3d& world_from_surface) {
    list.add(surface, palette().white, Layer::kOnTop,
             {world_from_surface, -1, palette().center_of_mass});
  };
  const double radius = 0.014 * skeleton.size;
  const Eigen::Vector3d up = ground.world_from_ground.col(2);
  const Eigen::Vector3d drop = (ground.height - up.dot(center->position)) * up;
  add(unit_ball(), Eigen::Translation3d(center->position) * Eigen::Scaling(radius));
  add(rod, world_from_segment(center->position + drop, 0.1 * radius * up, radius));
  if (drop.norm() > radius)
    add(rod, world_from_segment(center->position + drop / 2, drop, 0.12 * radius));
}

}  // namespace rigcast::viewer
