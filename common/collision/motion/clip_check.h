#pragma once

#include <functional>
#include <optional>
#include <span>

#include "common/collision/checker.h"

namespace rigcast::collision {

struct ClipBlockage {
  double time_s = 0;
  Pair pair;
};

// Moves the passive joints of `pose` so that its loops close, as playing the clip does.
using CloseLoops = std::function<void(std::span<const double> before, std::span<double> pose)>;

// Proves a clip free, at its keys and between them, or finds when it first is not. The checker is
// then left at that pose. `base` holds the joints that the clip does not drive.
std::optional<ClipBlockage> check_clip(Checker& checker, const SkeletonClip& clip,
                                       std::span<const double> base, const CloseLoops& close_loops);

}  // namespace rigcast::collision
