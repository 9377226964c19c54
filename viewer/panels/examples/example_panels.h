#pragma once

#include <imgui.h>

#include "panels/mesh_panel.h"
#include "panels/style_panel.h"
#include "session/session.h"

namespace rigcast::viewer::panels {

// The panels that suit only some rigs, at the foot of a column and as high as they need to be.
class Dock {
 public:
  // Returns the height that it has taken from the column.
  float draw(Session& session, ImVec2 column_corner, ImVec2 column_size);

  // Call at the end of each frame. Ends a drag once its widget is let go, or on Esc.
  void settle(Session& session);

 private:
  MeshPanel mesh_;
  StylePanel style_;
  float content_height_ = 32;  // In the frame before.
  bool held_ = false;
};

}  // namespace rigcast::viewer::panels
