#pragma once

#include <vector>

#include "common/humanoid/body/body.h"

namespace rigcast::humanoid {

struct Twin {
  int node = -1;  // Its mirror image: itself on the centre line, and -1 if it has none.
  Side side = Side::kLeft;
};

// For each node of the skeleton. Only those at or below the hips can have a twin. Bones are paired
// by their roles, and other nodes, such as twist bones and wings, by where they lie.
std::vector<Twin> find_twins(const Body& body);

}  // namespace rigcast::humanoid
