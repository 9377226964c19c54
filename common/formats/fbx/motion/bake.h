#pragma once

#include <functional>
#include <span>

#include "common/formats/fbx/motion/take.h"
#include "common/model/clip.h"

namespace rigcast::formats::fbx {

// The numbers of one channel at a time in seconds.
using Signal = std::function<Eigen::VectorXd(double)>;

// A linear track, without a joint yet, that follows a signal over a span. It has a key wherever
// one of the signal's drivers has, and as many more as it takes, up to four a frame. Keys that are
// a frame apart were baked by the exporter, and get none between them: there the Euler angles may
// flip while the rotation hardly changes.
Track bake(Channel channel, const Signal& signal, std::span<const Driver* const> drivers,
           const Range& span_s, Job& job);

}  // namespace rigcast::formats::fbx
