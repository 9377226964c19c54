#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "viewer/panels/timeline/ruler.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// The timeline's ruler, on which one scrubs, and below it the clip's keys and pins.
class Lanes {
 public:
  static float height();

  // A `narrow` one has only the ruler, with the keys on it.
  void draw(Session& session, float width, bool narrow);
  void fit(const Session& session);

  bool snaps = true;

 private:
  // The pointer is down among the keys.
  struct Hold {
    double pressed_s = 0;
    std::optional<double> key_s;  // The key that is dragged. Without one, a range is picked.
    std::vector<double> kept_s;   // What stays picked beside that range.
    double shift_s = 0;
  };

  void follow(const Session& session, bool is_pointed_at);
  void zoom();
  [[nodiscard]] double snapped_s(const Session& session, double time_s) const;
  void work_ruler(Session& session, ImVec2 size);
  void work_keys(Session& session, ImVec2 size);
  void take_hold(Session& session);
  void draw_pins(Session& session, ImVec2 size);

  Ruler ruler_;
  std::string subject_;  // The rig and clip that the span was fitted to.
  double last_time_s_ = 0;
  bool is_zoomed_ = false;
  std::optional<double> scrubbed_s_;
  std::optional<Hold> hold_;
  std::string clicked_pin_;
};

}  // namespace rigcast::viewer::panels
