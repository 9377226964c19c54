#pragma once

#include <algorithm>
#include <cmath>

#include "common/kinematics/travel.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {

// Takes the steps of a drag, checks each answer, and keeps figures of the motion.
class Follower {
 public:
  Follower(const Skeleton& skeleton, const Pose& start)
      : skeleton_(skeleton), start_(start), last_change_(start.size()) {
    answer.pose = start;
  }

  const ik::Answer& step(const ik::Problem& problem) {
    const Pose before = answer.pose;
    ik::solve_step(skeleton_, problem, before, continuity_, workspace_, answer);
    expect_honest(skeleton_, problem, before, answer);
    bool turned_back = false;
    for (const int index : answer.joints) {
      const SkeletonJoint& joint = skeleton_.joints[index];
      const double turn_rad = travel_between(joint, before, answer.pose).turn_rad;
      largest_step_rad = std::max(largest_step_rad, turn_rad);
      if (joint.width != 1) continue;
      const double change = answer.pose[joint.offset] - before[joint.offset];
      double& last = last_change_[joint.offset];
      turned_back =
          turned_back || (change * last < 0 && std::min(std::abs(change), std::abs(last)) > 0.005);
      last = change;
    }
    reversals += turned_back ? 1 : 0;
    return answer;
  }

  [[nodiscard]] double drift_rad() const {
    double largest = 0;
    for (const SkeletonJoint& joint : skeleton_.joints) {
      largest = std::max(largest, travel_between(joint, start_, answer.pose).turn_rad);
    }
    return largest;
  }

  ik::Answer answer;
  double largest_step_rad = 0;
  int reversals = 0;  // Steps in which a joint turned sharply back.

 private:
  const Skeleton& skeleton_;
  Pose start_;
  Pose last_change_;
  ik::Continuity continuity_;
  ik::Workspace workspace_;
};

inline Node hinge(const std::string& name, const std::string& parent, const Eigen::Vector3d& offset,
                  int axis, Range limits = {}) {
  return {
      .name = name,
      .parent = parent,
      .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(offset)),
      .joint = Joint{
          .kind = JointKind::kRevolute, .axis = Eigen::Vector3d::Unit(axis), .limits = {limits}}};
}

inline Node marker(const std::string& name, const std::string& parent,
                   const Eigen::Vector3d& offset) {
  return {.name = name,
          .parent = parent,
          .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(offset))};
}

inline Rig with_speed_limits(Rig rig, double turn_rad_per_s, double slide_per_s = kUnbounded) {
  for (Node& node : rig.graph.nodes) {
    if (node.joint) node.joint->speed_limits = {turn_rad_per_s, slide_per_s};
  }
  return rig;
}

}  // namespace rigcast::test
