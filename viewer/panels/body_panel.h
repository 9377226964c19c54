#pragma once

#include <map>
#include <string>

#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The Body tab: how a humanoid is posed, mirroring, retargeting, and its bone map.
class BodyPanel {
 public:
  // Whether the rig has joints enough to be made a humanoid, if it is not one.
  static bool suits(const Session& session);

  void draw(Session& session);

 private:
  void draw_mirroring(Session& session);
  void draw_bone_map(Session& session);
  void draw_map_buttons(Session& session);

  bool mirrors_selection_ = false;
  // Nodes by role. They are sent together, since a map may make no sense halfway.
  std::map<std::string, std::string> corrections_;
  std::string rig_id_;  // Which those are for.
};

}  // namespace rigcast::viewer::panels
