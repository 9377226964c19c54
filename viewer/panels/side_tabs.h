#pragma once

#include <array>
#include <cstdint>

#include "viewer/panels/body_panel.h"
#include "viewer/panels/joints/sliders.h"
#include "viewer/panels/widgets/tabs.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The tabs of the right panel: joints, pins, named poses, history and the body.
class SideTabs {
 public:
  void draw(Session& session, Sliders& sliders);

 private:
  void draw_poses(Session& session);
  void draw_history(Session& session);

  Tabs tabs_;
  bool applies_to_selection_ = false;
  BodyPanel body_;
  std::array<char, 256> pose_name_{};
  std::uint64_t chosen_revision_ = 0;
};

}  // namespace rigcast::viewer::panels
