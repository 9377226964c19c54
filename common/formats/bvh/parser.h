#pragma once

#include <Eigen/Core>
#include <string>
#include <string_view>
#include <vector>

#include "common/model/joint.h"

namespace rigcast::formats {

struct BvhChannel {
  Channel kind = Channel::kRotation;  // Translation, rotation in degrees, or scale.
  int axis = 0;
};

struct BvhJoint {
  std::string name;  // Empty for an end site.
  int parent = -1;
  Eigen::Vector3d offset = Eigen::Vector3d::Zero();
  std::vector<BvhChannel> channels;
  std::size_t first_column = 0;
};

// A BVH file as it is written.
struct BvhFile {
  std::vector<BvhJoint> joints;  // Parents first.
  std::size_t columns = 0;
  std::size_t rows = 0;        // The complete ones.
  std::vector<double> values;  // Row after row.
  double frame_time_s = 0;
  std::vector<std::string> warnings;
};

// Errors give their line.
BvhFile parse_bvh(std::string_view text);

}  // namespace rigcast::formats
