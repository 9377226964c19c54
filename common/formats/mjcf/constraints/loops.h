#pragma once

#include <span>
#include <vector>

#include "common/formats/mjcf/model.h"
#include "common/model/rig.h"

namespace rigcast::formats::mjcf {

// Makes a loop of each <connect> and <weld>, and marks as passive the joints of those loops that no
// actuator drives. `heads` is the result of add_mimics().
std::vector<Loop> make_loops(Model& model, std::span<const int> heads, Reading& reading);

// MuJoCo's constraints are soft and may stay open, but a rig with such a loop would be refused.
// Returns a warning for each loop that it drops.
std::vector<std::string> drop_loops_that_stay_open(Rig& rig);

}  // namespace rigcast::formats::mjcf
