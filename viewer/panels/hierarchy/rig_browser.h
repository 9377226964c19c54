#pragma once

#include <array>
#include <string>

#include "viewer/panels/hierarchy/outline.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The left panel: the server's rigs, and the hierarchy of the one shown.
class RigBrowser {
 public:
  void draw(Session& session);

 private:
  void draw_rigs(Session& session);
  void draw_hierarchy(Session& session);
  // Returns whether its fold was clicked.
  bool draw_node(Session& session, int node, float indent);

  Outline outline_;
  std::array<char, 256> search_{};
  std::string revealed_rig_;
  int revealed_node_ = -1;
};

}  // namespace rigcast::viewer::panels
