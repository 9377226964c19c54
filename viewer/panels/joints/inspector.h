#pragma once

#include "viewer/panels/joints/sliders.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The selected node: its transforms, and its joint's sliders.
void draw_inspector(Session& session, Sliders& sliders);

}  // namespace rigcast::viewer::panels
