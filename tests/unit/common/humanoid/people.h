#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <memory>
#include <string>

#include "common/humanoid/body/recognise.h"
#include "common/ik/solve.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"

// Made-up people, built in every way that real rigs differ.
namespace rigcast::test {

inline constexpr double kRadPerDegree = std::numbers::pi / 180;

struct Build {
  // From a plain name, such as "l_forearm" or "spine2", to the node's. Default: the same.
  std::function<std::string(const std::string&)> rename;
  int axes_seed = 0;  // Any other gives every node axes of its own.
  double unit = 1;    // Of the rig's lengths in a metre.
  bool is_y_up = false;
  double arms_down_rad = 0;  // From a T-pose.
  double shin_m = 0.42;
  double arm_m = 0.28;
  int spine_bones = 3;
  bool has_extras = true;  // Toes, fingers and a twist bone in each forearm.
  bool is_robot = false;   // Has one-axis joints with limits.
};

Rig make_person(const Build& build = {});

// Places are in metres, with x ahead, y to the left and z up, and nodes go by their plain names.
class Person {
 public:
  explicit Person(const Build& build = {});
  Person(const Person&) = delete;
  Person& operator=(const Person&) = delete;

  [[nodiscard]] int node(const std::string& name) const;
  [[nodiscard]] Eigen::Vector3d in_world(const Eigen::Vector3d& place) const;
  [[nodiscard]] Eigen::Vector3d at(const std::string& name, const Pose& pose) const;
  [[nodiscard]] Eigen::Vector3d direction(const std::string& from, const std::string& to,
                                          const Pose& pose) const;
  // How far a node's joint is from rest.
  [[nodiscard]] double turn_deg(const std::string& name, const Pose& pose) const;
  // Turns a ball joint further, about an axis that is given as the body lies at rest.
  void turn(const std::string& name, const Eigen::Vector3d& rotation_deg, Pose& pose) const;

  [[nodiscard]] ik::Goal goal(const std::string& name, const Eigen::Vector3d& place,
                              int priority = 0) const;
  [[nodiscard]] ik::Goal hold(const std::string& name, const Pose& pose, int priority = 0) const;
  [[nodiscard]] ik::Problem natural(std::vector<ik::Goal> goals,
                                    ik::Search search = ik::Search::kNearest) const;

  [[nodiscard]] const humanoid::Body& body() const { return humanoid::require_body(recognition); }

  Build build;
  Skeleton skeleton;
  humanoid::Recognition recognition;
};

// Each foot stands from 0.1 s to 0.6 s of its own second, the right one half a second after the
// left, and creeps ahead meanwhile. The floor is at `floor_m`.
Motion make_walk(const Person& walker, double creep_m_per_s, double floor_m = 0);

Pose pose_at(const Skeleton& skeleton, const Motion& motion, double time_s);

}  // namespace rigcast::test
