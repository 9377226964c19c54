#pragma once

#include <vector>

#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// The pairs of bodies that MuJoCo never checks against each other, where the collision checker
// would. It also marks the geoms that a <pair> names.
std::vector<Exclusion> make_exclusions(Model& model, Reading& reading);

}  // namespace rigcast::formats::mjcf
