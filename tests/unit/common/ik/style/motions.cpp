#include "tests/unit/common/ik/style/motions.h"

#include <cmath>
#include <vector>

#include "common/kinematics/joint_motion.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"

namespace rigcast::test {

style::Sequence finger_motion(double last_rad, int frames) {
  style::Sequence motion;
  for (int i = 0; i < frames; ++i) {
    motion.push_back({0.7 * std::sin(0.11 * i), 0.9 + 0.6 * std::sin(0.29 * i),
                      last_rad + 0.02 * std::sin(0.17 * i)});
  }
  return motion;
}

Pose lifted_arms(const Skeleton& body, double lift_rad) {
  Pose pose = body.rest_pose;
  for (const double sign : {1.0, -1.0}) {
    const std::string side = sign > 0 ? "left_" : "right_";
    rotation_of(body, side + "shoulder", pose) = rotation_from_vector({0, -sign * lift_rad, 0});
    rotation_of(body, side + "elbow", pose) =
        rotation_from_vector({0, 0, sign * (0.4 + lift_rad * lift_rad)});
  }
  return pose;
}

style::Sequence lifting_motion(const Skeleton& body, int frames) {
  style::Sequence motion;
  for (int i = 0; i < frames; ++i) {
    Pose& pose = motion.emplace_back(lifted_arms(body, 0.2 + i / (frames - 1.0)));
    pose[0] = 0.1 * i;
    rotation_of(body, "hips", pose) = rotation_from_vector({0, 0, 0.3 * i});
  }
  return motion;
}

style::Sequence random_motion(Random& random, const Skeleton& skeleton) {
  const Pose middle = random_pose(random, skeleton);
  std::vector<double> rates(skeleton.dofs);
  for (double& rate : rates) rate = uniform(random, 0.1, 0.5);
  style::Sequence motion;
  for (int i = 0; i < 20; ++i) {
    std::vector<double> step = rates;
    for (double& entry : step) entry = 0.4 * std::sin(entry * i);
    Pose& pose = motion.emplace_back(middle);
    for (const SkeletonJoint& joint : skeleton.joints) {
      if (joint.dofs > 0) apply_step(joint, step, pose);
    }
    clamp_to_limits(skeleton, pose);
  }
  return motion;
}

PriorPointer learn(const Skeleton& skeleton, const style::Sequence& motion,
                   const style::TrainingOptions& options) {
  return style::make_prior(skeleton, style::train(skeleton, {motion}, options));
}

Eigen::Map<Eigen::Quaterniond> rotation_of(const Skeleton& skeleton, const std::string& joint,
                                           Pose& pose) {
  const SkeletonJoint& found = skeleton.joints[skeleton.joint_index.at(joint)];
  return Eigen::Map<Eigen::Quaterniond>(
      &pose[found.offset + channel_slice(found, Channel::kRotation).offset]);
}

}  // namespace rigcast::test
