#pragma once

#include <array>
#include <cstdint>

#include "panels/sliders.h"
#include "panels/tabs.h"
#include "session/session.h"

namespace rigcast::viewer::panels {

// The tabs of the right panel: joints, pins, named poses and history.
class Shelves {
 public:
  void draw(Session& session, Sliders& sliders);

 private:
  void draw_poses(Session& session);
  void draw_history(Session& session);

  Tabs tabs_;
  std::array<char, 256> pose_name_{};
  std::uint64_t chosen_revision_ = 0;
};

}  // namespace rigcast::viewer::panels
