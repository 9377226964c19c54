#pragma once

#include <optional>
#include <vector>

#include "common/humanoid/body/body.h"

namespace rigcast::grab {

// A part by which a humanoid is mostly posed: a hand, a foot, the head or the hips.
struct Grip {
  int node = 0;
  // While one point on the screen covers more than this length, a pick on a finger, toe or jaw
  // below the node means the node itself. Unset for the hips.
  std::optional<double> detail_length;
};

// Parents first. The hips are among them only if a joint can carry the body.
std::vector<Grip> grips_of(const humanoid::Body& body);

}  // namespace rigcast::grab
