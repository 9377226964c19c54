#pragma once

#include <vector>

#include "viewer/posing/draggable.h"

// The parts by which a humanoid is mostly posed: its hands, feet, hips and head.
namespace rigcast::viewer {

// A dot at each. There are none for FK, or for a rig that is no humanoid.
std::vector<Draggable> grip_draggables(const PosingContext& context);

bool is_grip(const PosingContext& context, int node);

// Whether the node is a humanoid's hips, with a joint at or above it that can carry the body. In
// many characters that is a root bone on the floor.
bool carries_body(const PosingContext& context, int node);

// The hand, foot or head that a finger, toe or jaw belongs to, unless it is drawn large enough for
// the user to mean that part. Any other node is returned as it is.
int node_meant(const PosingContext& context, const ViewportCamera& camera, int node);

// The height of the floor under a humanoid, along its up direction.
double floor_height(const PosingContext& context);

}  // namespace rigcast::viewer
