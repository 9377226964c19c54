#pragma once

#include <span>

#include "common/kinematics/skeleton.h"
#include "common/model/edit.h"

namespace rigcast {

// The skeleton after all of `edits`, in order; carry_pose() gives its pose. `pose` is the one in
// which a reparented node keeps its place. Throws, naming the edit, and changes nothing.
Skeleton apply_edits(const Skeleton& skeleton, std::span<const double> pose,
                     std::span<const Edit> edits);

}  // namespace rigcast
