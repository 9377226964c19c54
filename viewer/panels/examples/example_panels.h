#pragma once

#include <imgui.h>

#include "viewer/panels/examples/mesh_panel.h"
#include "viewer/panels/examples/style_panel.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The panels for posing from examples: mesh weights and styles. Each shows only for a rig that can
// use it. They sit at the foot of a column, and are as high as they need to be.
class ExamplePanels {
 public:
  // Returns the height that it has taken from the column.
  float draw(Session& session, ImVec2 column_corner, ImVec2 column_size);

  // Call at the end of each frame. Ends a drag once its widget is let go, or on Esc.
  void end_released_drag(Session& session);

 private:
  MeshPanel mesh_;
  StylePanel style_;
  float content_height_ = 32;  // In the frame before.
  bool held_ = false;
};

}  // namespace rigcast::viewer::panels
