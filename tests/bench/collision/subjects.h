#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/collision/scene.h"
#include "tests/fcl_peer/fcl_shape.h"

namespace rigcast::bench {

// A robot with its SRDF.
struct SolidRobot {
  SolidRobot(std::filesystem::path urdf_file, std::filesystem::path srdf_file);

  std::filesystem::path urdf;
  std::filesystem::path srdf;
  std::unique_ptr<const Skeleton> skeleton;
  std::shared_ptr<const collision::Model> model;
};

// One of MotionBenchMaker's problems for the Panda.
struct MotionProblem {
  collision::Scene scene;
  Pose start;
  Pose goal;
  Eigen::Vector3d tip_position;
  Eigen::Quaterniond tip_rotation;
};

struct MotionProblems {
  std::vector<int> joints;
  int tip = 0;
  std::vector<MotionProblem> problems;
};

MotionProblems read_motion_problems(const SolidRobot& panda, const std::filesystem::path& file);

// The same pairs as rigcast checks, by FCL on the real triangles, behind a test of bounding
// spheres.
class FclChecker {
 public:
  explicit FclChecker(const SolidRobot& robot);
  void set_obstacles(const collision::Scene& scene);
  bool collides(const Pose& pose);

 private:
  struct Body {
    test::FclShape shape;
    int node = -1;
    Eigen::Isometry3d node_from_shape;
    Eigen::Vector3d centre;  // In the shape's coordinates.
    double radius = 0;
    Eigen::Isometry3d place;
    Eigen::Vector3d placed_centre;
  };
  void add(const Shape& shape, int node);

  const SolidRobot& robot_;
  std::vector<Body> bodies_;
  std::size_t own_bodies_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  std::vector<Eigen::Affine3d> world_from_node_;
};

}  // namespace rigcast::bench
