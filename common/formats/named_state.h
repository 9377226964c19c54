#pragma once

#include <string>
#include <utility>
#include <vector>

namespace rigcast::formats {

// Values for some joints, which become a named pose: an SRDF's group state, or an MJCF keyframe.
struct NamedState {
  std::string name;
  std::vector<std::pair<std::string, std::vector<double>>> joints;  // By full name.
};

}  // namespace rigcast::formats
