#pragma once

#include "common/ik/core/objective.h"

namespace rigcast::ik {

// Whether it can be proved that no values of the variables meet a block which is now unmet.
// False proves nothing.
bool is_out_of_reach(const Objective& objective, const Block& block);

// Whether it can be proved that no values meet a level together with all those before it. A hand
// can be out of reach in this way because a foot is planted, although the body floats.
bool is_held_out_of_reach(const Objective& objective, const Level& level);

}  // namespace rigcast::ik
