#pragma once

#include <string>

#include "scene/display.h"

// Text laid over the scene. Call these within Gui::draw(). They take no input, and are complete in
// the first frame that has them.
namespace rigcast::viewer {

struct Notice {
  std::string headline;  // Empty for no notice.
  std::string detail;
  bool trouble = false;

  bool operator==(const Notice&) const = default;
};

// In the middle of the window, or at its top so as to leave a rig in view.
void draw_notice(const Notice& notice, bool at_top);

void draw_key_hint();
void draw_key_help(const Display& display);

}  // namespace rigcast::viewer
