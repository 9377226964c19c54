#pragma once

#include <span>
#include <vector>

#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// Makes a loop of each <connect> and <weld>, and marks as passive the joints of those loops that no
// actuator drives. `heads` is the result of add_mimics().
std::vector<Loop> make_loops(Model& model, std::span<const int> heads, Reading& reading);

}  // namespace rigcast::formats::mjcf
