#pragma once

#include "viewer/scene/display.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

struct ToolBarWishes {
  bool help = false;
  std::optional<char32_t> view_key;  // A view was chosen, and this is its key.
};

ToolBarWishes draw_tool_bar(Session& session, Display& display);

void draw_status_line(const Session& session);

}  // namespace rigcast::viewer::panels
