#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "common/ik/core/objective.h"
#include "common/ik/lanes/kernel.h"

namespace rigcast::ik::lanes {

// The lanes from `first`: one for a row of a batch, all for a single request.
struct LaneRange {
  void set(float value, FloatPack& pack) const {
    if (count == 1) {
      pack.lane[first] = value;
    } else {
      pack.lane.fill(value);
    }
  }

  int first = 0;
  int count = simd::kMaxLanes;
};

// Restates the core's objective for the lanes. The skeleton is folded by the Mechanism alone.
class Compiler {
 public:
  // Builds the program and sizes the lanes for it. False if the lanes cannot take the objective:
  // for a kind of goal, a reference that moves, a ball with limits or caps, or a skewed link.
  bool compile(const Objective& objective, Lanes& lanes);

  // These two read what may change between solves of one objective. The first reads slack, axes
  // and the posture.
  void read_settings(const Problem& problem, Lanes& lanes);
  // Until the settings are read again, the last level's errors count `share` as much as the
  // others'. Returns a bit for each effector of that level.
  std::uint64_t weigh_last_level(const Objective& objective, double share);
  // False if a target is too far away for single precision.
  bool read_targets(const Problem& problem, LaneRange range, Lanes& lanes, TipPose& tip) const;

  [[nodiscard]] const Program& program() const { return program_; }

 private:
  struct GoalFrames {
    int effector = 0;
    Eigen::Affine3d link_from_node;  // Of the program's link, with lengths as in the space.
    Eigen::Affine3d space_from_reference;
    Eigen::Quaterniond reference_rotation;
    Eigen::Quaterniond node_from_link_rotation;
    double reference_scale = 1;
  };

  bool add_numbers(const Objective& objective);
  bool add_link(const ik::Link& source, const Variables& variables);
  bool add_goal(const Goal& goal, const Mechanism& mechanism);
  void add_columns(int effector_index);

  Program program_;
  Eigen::Affine3d space_from_world_;
  // A link of the program is rigid, and turned about z as suits it. For each of the mechanism's,
  // this takes its coordinates to those of the program's.
  std::vector<Eigen::Matrix3d> rigid_from_link_;
  std::vector<GoalFrames> goals_;
  std::vector<int> column_of_number_;
  double position_tolerance_ = 0;
  float rounding_ = 0;  // Of FK in the lanes, for each unit of distance from the space's origin.
};

}  // namespace rigcast::ik::lanes
