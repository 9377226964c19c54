#pragma once

#include <memory>
#include <vector>

#include "common/mesh/deformable.h"
#include "rigcast/v1/deformation.pb.h"
#include "viewer/session/session.h"
#include "viewer/session/widget_drag.h"

namespace rigcast::viewer::panels {

// The example weights of one deformable mesh: the last to be chosen, selected or dragged.
class MeshPanel {
 public:
  // Call in each frame that has a rig, before draw(). Returns whether that has a deformable mesh.
  bool follow(const Session& session);

  // `list_height` is the most that the bars may take.
  void draw(Session& session, float list_height);

  // Of the bar that is being pulled, if any.
  void end_drag(Session& session, bool keep) { drag_.end(session, keep); }

 private:
  void draw_title(Session& session, const v1::MeshDeformation& deformation);
  void draw_weights(Session& session, const v1::MeshDeformation& deformation, float height);

  std::shared_ptr<const Skeleton> skeleton_;  // Owns what `meshes_` point to.
  std::vector<deform::Deformable> meshes_;
  int chosen_ = 0;
  int shown_ = 0;  // Follows `chosen_`, but never in the middle of a frame.
  int seen_selection_ = -1;

  WidgetDrag drag_;
  Range span_;  // Of the bars. It stays while one is pulled.
};

}  // namespace rigcast::viewer::panels
