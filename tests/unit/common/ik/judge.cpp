#include "tests/unit/common/ik/judge.h"

#include <algorithm>
#include <cmath>

#include "common/kinematics/fk.h"
#include "common/kinematics/limb.h"
#include "common/model/rotation.h"
#include "tests/unit/common/ik/any_goal.h"

namespace rigcast::test {
namespace {

double angle_between(const Eigen::Vector3d& a, const Eigen::Vector3d& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

double beyond(double slack, double miss) { return std::max(miss - slack, 0.0); }

double beyond(const Eigen::Vector3d& slack, const Eigen::Vector3d& miss) {
  return (miss.cwiseAbs() - slack).cwiseMax(0).norm();
}

struct Judge {
  const Skeleton& skeleton;
  const Pose& pose;
  const ik::Goal& goal;
  Eigen::Affine3d frame = seen_from(skeleton, pose, goal.node, goal.reference);

  ik::GoalResult operator()(const ik::PoseGoal& full) const {
    ik::GoalResult left;
    if (full.position) {
      left.position_error =
          beyond(full.position_slack, frame * full.point_in_node - *full.position);
    }
    if (full.rotation) {
      const Eigen::AngleAxisd turn(full.rotation->conjugate() *
                                   Eigen::Quaterniond(nearest_rotation(frame.linear())));
      left.rotation_error_rad = beyond(full.rotation_slack_rad, turn.angle() * turn.axis());
    }
    return left;
  }

  ik::GoalResult operator()(const ik::AimGoal& aim) const {
    const double miss_rad =
        angle_between(frame.linear() * aim.axis_in_node, aim.target - frame * aim.point_in_node);
    return {.rotation_error_rad = beyond(aim.slack_rad, miss_rad)};
  }

  ik::GoalResult operator()(const ik::AlignGoal& align) const {
    const double miss_rad = angle_between(frame.linear() * align.axis_in_node, align.direction);
    return {.rotation_error_rad = beyond(align.slack_rad, miss_rad)};
  }

  ik::GoalResult operator()(const ik::PoleGoal& pole) const {
    const auto origin = [&](int node) -> Eigen::Vector3d {
      return seen_from(skeleton, pose, node, goal.reference).translation();
    };
    const LimbEnds ends = limb_ends(skeleton, goal.node, {pole.upper_node, pole.lower_node});
    const Eigen::Vector3d upper = origin(ends.upper_node);
    const Eigen::Vector3d line = (origin(ends.lower_node) - upper).normalized();
    const Eigen::Vector3d bend = line.cross(frame.translation() - upper);
    const double miss_rad = angle_between(bend, line.cross(pole.target - upper));
    return {.position_error = bend.norm() * beyond(pole.slack_rad, miss_rad)};
  }

  ik::GoalResult operator()(const ik::CenterOfMassGoal& center) const {
    const Eigen::Vector3d found = center_of(skeleton, pose, goal.node, goal.reference);
    return {.position_error = beyond(center.slack, found - center.position)};
  }

  template <class Kind>
  ik::GoalResult operator()(const Kind& /*kind*/) const {
    return errors_on_frozen_pose(skeleton, pose, goal);
  }
};

}  // namespace

Eigen::Affine3d seen_from(const Skeleton& skeleton, const Pose& pose, int node, int reference) {
  return world_from_node(skeleton, pose, reference).inverse() *
         world_from_node(skeleton, pose, node);
}

Eigen::Vector3d center_of(const Skeleton& skeleton, const Pose& pose, int node, int reference) {
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  double mass_kg = 0;
  const auto end = node < 0 ? std::ssize(skeleton.nodes) : skeleton.nodes[node].subtree_end;
  for (int index = std::max(node, 0); index < end; ++index) {
    const Node& body = *skeleton.nodes[index].source;
    moment += body.mass_kg * (seen_from(skeleton, pose, index, reference) * body.center_of_mass);
    mass_kg += body.mass_kg;
  }
  return moment / mass_kg;
}

ik::GoalResult judge(const Skeleton& skeleton, const Pose& pose, const ik::Goal& goal) {
  return std::visit(Judge{skeleton, pose, goal}, goal.kind);
}

}  // namespace rigcast::test
