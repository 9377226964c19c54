#pragma once

#include <Eigen/Geometry>
#include <array>
#include <vector>

#include <limits>
#include "common/humanoid/body/bone_map.h"

// How people's joints move, for the left side, in degrees and in canonical frames. The ranges are
// the usual clinical ones. docs/contributing/algorithms.md says how the likely values were fitted.
namespace rigcast::humanoid {

// What an angle gains from an angle of another bone on the same side.
struct Influence {
  Part part = Part::kHips;
  int angle = 0;
  double gain = 0;
  double from_deg = -std::numeric_limits<double>::infinity();  // See ik::Tendency::Term.
};

struct AngleNorm {
  Eigen::Vector3d axis = Eigen::Vector3d::UnitZ();
  double lower_deg = 0;
  double upper_deg = 0;
  double likely_deg = 0;  // When the influences are at their likely values too.
  double spread_deg = 1;
  std::vector<Influence> influences;
};

// Two angles of swing and one of twist, as in ik::JointRange.
struct Norm {
  std::array<AngleNorm, 3> angles;
  Eigen::Vector3d neutral_deg =
      Eigen::Vector3d::Zero();   // A rotation vector: where the angles are 0.
  double motor_spread_deg = 20;  // For each of a robot's joints there.
};

// That of the spine is for all of it with the chest, and that of the neck for all of it with the
// head.
const Norm& norm_of(Part part);

}  // namespace rigcast::humanoid
