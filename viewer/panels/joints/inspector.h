#pragma once

#include "panels/sliders.h"
#include "session/session.h"

namespace rigcast::viewer::panels {

// The selected node: its transforms, and its joint's sliders.
void draw_inspector(Session& session, Sliders& sliders);

}  // namespace rigcast::viewer::panels
