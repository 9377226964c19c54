#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "viewer/session/style_controller.h"
#include "viewer/ui/gui_image.h"

namespace rigcast::viewer::panels {

// Chooses, blends and trains styles, and poses the rig from a style's map.
class StylePanel {
 public:
  // Whether the rig has styles, or the user could give it one that would matter.
  static bool offered(Session& session);

  void draw(Session& session, float map_side);

 private:
  void draw_map(Session& session, float side);
  void follow_map(const std::shared_ptr<const StyleController::Map>& map);

  std::shared_ptr<const StyleController::Map> shown_;  // What the next two were made from.
  std::optional<GuiImage> shading_;
  std::vector<v1::MapPoint> examples_;
};

}  // namespace rigcast::viewer::panels
