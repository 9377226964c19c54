#pragma once

#include <string>

#include "common/kinematics/skeleton.h"

namespace rigcast::state {

// The clip's place among those of the rig's own graph, which compile() puts first. Throws for one
// that comes with a part, and so cannot be changed.
int own_clip(const Skeleton& skeleton, const std::string& name);

// Throws unless a new clip may have this name.
void require_clip_name(const Skeleton& skeleton, const std::string& name, bool replace);

}  // namespace rigcast::state
