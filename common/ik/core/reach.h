#pragma once

#include "common/ik/core/objective.h"

namespace rigcast::ik {

// Whether it can be proved that no values of the variables meet a block which is now unmet.
// False proves nothing.
bool is_out_of_reach(const Objective& objective, const Block& block);

}  // namespace rigcast::ik
