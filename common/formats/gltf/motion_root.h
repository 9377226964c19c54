#pragma once

#include "common/model/rig.h"

namespace rigcast::formats {

// Marks, for each skin, the joint that carries its body: of the skin's joints that have most of
// the others below them, the topmost that a clip moves, else the topmost. The graph's nodes must
// be in depth-first order, each with a joint of its own name.
void mark_motion_roots(Graph& graph, const std::vector<Skin>& skins);

}  // namespace rigcast::formats
