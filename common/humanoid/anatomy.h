#pragma once

#include "common/humanoid/body/body.h"
#include "common/ik/anatomy.h"

namespace rigcast::humanoid {

// A person's ranges and tendencies, in the terms of this body's joints. A robot's one-axis joints
// keep their own limits, but for elbows and knees, and tend to where a person would have the limb.
ik::Anatomy make_anatomy(const Body& body);

}  // namespace rigcast::humanoid
