#pragma once

#include "scene/display.h"
#include "session/session.h"

namespace rigcast::viewer::panels {

// Returns whether the help button was clicked.
bool draw_tool_bar(Session& session, Display& display);

void draw_status_line(const Session& session);

}  // namespace rigcast::viewer::panels
