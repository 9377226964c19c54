#pragma once

#include <Eigen/Geometry>
#include <memory>

#include <optional>
#include "viewer/scene/camera/input.h"
#include "viewer/scene/display.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// Everything around the 3D view: tool bar, side panels, timeline, status line, notices and help.
// They are equally wide on both sides, so the view is centred on the middle of the window.
class Panels {
 public:
  Panels();
  Panels(const Panels&) = delete;
  Panels& operator=(const Panels&) = delete;
  ~Panels();

  // Call once a frame, within Gui::draw(). The Show menu changes the toggles of `display`. Returns
  // the part of the window that is left free, in ImGui's coordinates.
  Eigen::AlignedBox2f draw(Session& session, Display& display);

  // Acts on a character typed outside any text field, and returns whether it was one of the
  // panels' own: `?` for help, space to play or pause, `h` to hide the panels.
  bool handle_key(char32_t character, Session& session);

  // The same for the commands that work on keys, frames, the clipboard and files.
  bool handle_command(Command command, Session& session);

  // The key of a view that was chosen in the View menu, once.
  std::optional<char32_t> take_view_key();

  // Help or a file dialog is showing, and Esc closes it.
  [[nodiscard]] bool has_overlay() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rigcast::viewer::panels
