#pragma once

#include <random>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::test {

using Random = std::mt19937_64;

struct RandomRigOptions {
  int nodes = 12;          // Named n0, n1, ...; their joints j0, j1, ...
  double length = 1;       // Of a typical link.
  double branching = 0.3;  // Chance that a node's parent is not the node before it.
  double mimics = 0.15;    // Chance that a scalar joint follows an earlier one.
  bool affine = false;     // Adds non-uniform scale, shear and mirrors.
  std::vector<JointKind> kinds = {
      JointKind::kFixed,     JointKind::kRevolute,  JointKind::kContinuous,
      JointKind::kPrismatic, JointKind::kUniversal, JointKind::kBall,
      JointKind::kPlanar,    JointKind::kFree,      JointKind::kCharacter};
};

double uniform(Random& random, double lower, double upper);
Eigen::Vector3d random_direction(Random& random);
Eigen::Quaterniond random_rotation(Random& random);

// A tree with limits on every joint that can have them, and a mass on every node.
Rig random_rig(Random& random, const RandomRigOptions& options = {});

// Every degree of freedom drawn within its limits.
Pose random_pose(Random& random, const Skeleton& skeleton);

}  // namespace rigcast::test
