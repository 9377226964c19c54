#pragma once

#include "common/humanoid/body/body.h"
#include "common/humanoid/body/figure.h"

namespace rigcast::humanoid {

// Makes the body for a bone map that has no fault.
Body measure_body(const Figure& figure, const BoneMap& map);

// Fills in each bone's frames, and the feet, from where the joints are.
void find_canonical_frames(const Figure& figure, Body& body);

}  // namespace rigcast::humanoid
