#pragma once

#include <vector>

#include "common/planning/space.h"

namespace rigcast::planning {

// Grows a tree from each end until the two meet (Kuffner and LaValle's RRT-Connect). Returns the
// corners of a way that is proved free, or none. Each draw is taken out of `iterations_left`.
std::vector<State> connect_by_trees(Space& space, const State& start, const State& goal,
                                    int& iterations_left);

}  // namespace rigcast::planning
