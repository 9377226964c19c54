#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "common/model/joint.h"

// What the solver knows of a body: how far its joints turn, which poses are likely, and where it
// touches the floor. Nothing here is particular to people; humanoid/anatomy.h fills it in for them.
namespace rigcast::ik {

// A joint's motion as three angles: two of swing, then one of twist. For a joint with a rotation,
//   rotation = neutral * exp(swing_0 axis_0 + swing_1 axis_1) * exp(twist axis_2).
// A one-axis joint has only the twist, which is its value.
struct JointRange {
  static constexpr int kTwist = 2;

  int joint = 0;
  Eigen::Quaterniond neutral = Eigen::Quaterniond::Identity();
  Eigen::Matrix3d axes = Eigen::Matrix3d::Identity();  // Orthonormal columns, of either hand.
  bool twists_first = false;  // Swaps the last two factors, as for a wrist on its forearm.
  Eigen::Vector3d lower_rad = Eigen::Vector3d::Zero();
  Eigen::Vector3d upper_rad = Eigen::Vector3d::Zero();
  Eigen::Vector3d likely_rad = Eigen::Vector3d::Zero();  // Where a search starts.
  // An elbow or a knee is straight at one twist, and bends from there in the direction of a sign.
  double straight_rad = 0;
  double bending_sign = 0;       // 0 for any other joint.
  bool relaxes_unasked = false;  // A search moves it although no goal calls on it.

  [[nodiscard]] Eigen::Vector3d angles_of(const Eigen::Quaterniond& rotation) const;
  [[nodiscard]] Eigen::Quaterniond rotation_at(const Eigen::Vector3d& angles_rad) const;
  // The angular velocity, about the node's own axes, for a change in each angle.
  [[nodiscard]] Eigen::Matrix3d velocities_at(const Eigen::Vector3d& angles_rad) const;
};

// A sum of angles that tends to lie within `spread_rad` of `mean_rad`, as a Gaussian does.
struct Tendency {
  struct Term {
    int range = 0;  // Into Anatomy::ranges.
    int angle = 0;
    double gain = 1;
    double from_rad = -kUnbounded;  // If finite, only what the angle has beyond this counts.
  };

  std::vector<Term> terms;  // It applies where the first one's joint moves.
  double mean_rad = 0;
  double spread_rad = 1;
  // A drag takes the sum that it began with for the mean. If this is set, it goes over to the true
  // mean as the targets move away.
  bool returns = false;
};

struct Sole {
  struct Point {
    int node = 0;
    Eigen::Vector3d in_node = Eigen::Vector3d::Zero();
    double radius = 0;  // It stays this far above the floor.
  };

  std::vector<Point> points;  // The first is on the foot itself.
  std::vector<int> leg_joints;
};

struct Anatomy {
  std::vector<JointRange> ranges;
  std::vector<Tendency> tendencies;
  std::vector<int> still_joints;  // Twist and helper bones, which only a goal of their own moves.
  std::vector<Sole> soles;
  Eigen::Vector3d up = Eigen::Vector3d::UnitZ();  // In the world.
  double rest_floor = 0;                          // The height of the soles at rest.
  int root_joint = -1;                            // One that the solver can slide, if there is any.
  // The change in that joint's translation that lifts the body by one unit.
  Eigen::Vector3d root_rise = Eigen::Vector3d::Zero();
};

}  // namespace rigcast::ik
