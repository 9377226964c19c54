#pragma once

#include <vector>

#include "common/planning/space.h"

namespace rigcast::planning {

// Makes a free way shorter, by one try at each corner. It stays proved free, and keeps its ends.
void shorten(Space& space, std::vector<State>& way);

}  // namespace rigcast::planning
