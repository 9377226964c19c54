#pragma once

#include <vector>

#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// Makes mimics of the joint equalities. Returns, for each joint, the independent one that it
// follows in the end, which may be itself.
std::vector<int> add_mimics(Model& model, Reading& reading);

}  // namespace rigcast::formats::mjcf
