#pragma once

#include <string>

#include "common/kinematics/skeleton.h"

// Whether the parts of a clip fit a skeleton. `prefix` is the path of the instance that has the
// clip.
namespace rigcast {

// A mesh that has no data yet gets the benefit of the doubt.
bool can_take_shapes(const Node& node, const ShapeTrack& shapes);

bool fits(const Skeleton& skeleton, const std::string& prefix, const Track& track);
bool fits(const Skeleton& skeleton, const std::string& prefix, const ClipPin& pin);
bool fits(const Skeleton& skeleton, const std::string& prefix, const ShapeTrack& shapes);

// Removes the tracks, pins and shapes for which `is_unwanted` is true, and says how many they were.
template <class Predicate>
std::size_t erase_parts_if(Motion& motion, Predicate is_unwanted) {
  return std::erase_if(motion.tracks, is_unwanted) + std::erase_if(motion.pins, is_unwanted) +
         std::erase_if(motion.shapes, is_unwanted);
}

}  // namespace rigcast
