#pragma once

#include <vector>

#include "viewer/posing/draggable.h"

// The parts by which a humanoid is mostly posed: its hands, feet, hips and head.
namespace rigcast::viewer {

// A dot at each. There are none for FK, or for a rig that is no humanoid.
std::vector<Draggable> grip_draggables(const PosingContext& context);

// The hand, foot or head that a finger, toe or jaw belongs to, unless it is drawn large enough for
// the user to mean that part. Any other node is returned as it is.
int node_meant(const PosingContext& context, const ViewportCamera& camera, int node);

}  // namespace rigcast::viewer
