#pragma once

#include <string>
#include <vector>

#include "common/humanoid/body/body.h"

namespace rigcast::humanoid {

enum class Mirroring { kFlip, kLeftToRight, kRightToLeft };

// Mirrors the joints at and below `subtree`, and their twins on the other side. -1 is the whole
// body, which a flip also reflects in the upright plane between its feet. Joints end up within
// their limits. Returns a warning for whatever is posed and could not be mirrored.
std::vector<std::string> mirror_pose(const Body& body, Mirroring mirroring, int subtree,
                                     Pose& pose);

}  // namespace rigcast::humanoid
