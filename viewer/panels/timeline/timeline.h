#pragma once

#include <array>

#include "viewer/panels/timeline/lanes.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The panel in which clips are played, keyed, timed and recorded.
class Timeline {
 public:
  // A `narrow` one has only the play button and the ruler.
  static float height(bool narrow);
  void draw(Session& session, bool narrow);

 private:
  void draw_clip_menu(Session& session);
  void draw_clip_actions(Session& session);
  void draw_time(Session& session);
  void draw_options(Session& session);

  Lanes lanes_;
  std::array<char, 32> typed_time_{};
  std::array<char, 256> new_name_{};
};

}  // namespace rigcast::viewer::panels
