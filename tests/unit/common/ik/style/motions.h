#pragma once

#include <memory>
#include <string>

#include "common/ik/style/style.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {

using PriorPointer = std::shared_ptr<const style::Prior>;

// For a planar_arm() of three links. The first two swing, and the last keeps near `last_rad`.
style::Sequence finger_motion(double last_rad, int frames = 60);

// For the torso(): upright at the origin, each arm the mirror image of the other.
Pose lifted_arms(const Skeleton& body, double lift_rad);
// Lifts from 0.2 to 1.2 rad, while the body travels and turns about the vertical.
style::Sequence lifting_motion(const Skeleton& body, int frames = 50);

// Every degree of freedom swings about one random pose, within its limits.
style::Sequence random_motion(Random& random, const Skeleton& skeleton);

PriorPointer learn(const Skeleton& skeleton, const style::Sequence& motion,
                   const style::TrainingOptions& options = {});

Eigen::Map<Eigen::Quaterniond> rotation_of(const Skeleton& skeleton, const std::string& joint,
                                           Pose& pose);

}  // namespace rigcast::test
