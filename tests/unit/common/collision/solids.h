#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/collision/checker.h"
#include "tests/support/random_rig.h"

namespace rigcast::test {

Eigen::Affine3d shifted(double x, double y, double z);

// Closed, and facing outward unless `facing` is negative.
Mesh box_mesh(const Eigen::Vector3d& size, const Eigen::Vector3d& centre = Eigen::Vector3d::Zero(),
              int facing = 1);
Mesh torus_mesh(double radius, double tube_radius, int segments = 16);
// A closed ball whose surface is pushed in and out at random.
Mesh lumpy_mesh(Random& random, double radius, double lumpiness);
MeshShape mesh_shape(Mesh mesh);

// Of any kind but a plane, and about `size` across.
Geometry random_geometry(Random& random, double size);
// A random rig with a shape or two on most of its nodes.
Rig random_solid_rig(Random& random, const RandomRigOptions& options, double shape_size);

collision::Obstacle obstacle(const std::string& name, const Geometry& geometry,
                             const Eigen::Affine3d& world_from_shape = Eigen::Affine3d::Identity());

// A rig with all that it takes to check it.
class SolidRig {
 public:
  explicit SolidRig(Rig rig, std::vector<collision::Obstacle> obstacles = {}, double margin = 0);
  SolidRig(const SolidRig&) = delete;
  SolidRig& operator=(const SolidRig&) = delete;

  // Such as "a+b", for each pair that collides, in order.
  std::vector<std::string> colliding_pairs(const Pose& pose);
  // Whether the joints, moving steadily, are free at many evenly spaced poses.
  bool seems_free(const Pose& from, const Pose& to, int samples);

  const Skeleton skeleton;
  const std::shared_ptr<const collision::Scene> scene;
  collision::Checker checker;
};

// A ball of radius 0.1, named "ball", on a free joint.
Rig flying_ball();
Pose ball_at(double x, double y, double z);

// A planar arm of unit capsules along x, from "l0" on, that ends in "tip".
Rig solid_arm(int links, double radius = 0.05);

}  // namespace rigcast::test
