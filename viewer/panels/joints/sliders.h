#pragma once

#include <memory>
#include <vector>

#include "client/drag.h"
#include "viewer/panels/joints/slider_fields.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// Joint sliders. Pulling one is a drag: everyone sees it move, and it is one step of undo.
class Sliders {
 public:
  // Every joint that moves, one to a row.
  void draw_all(Session& session);
  // All the sliders of one joint, with their labels.
  void draw_joint(Session& session, int joint);

  // Call at the end of each frame. Ends the drag once no slider is held, or on Esc.
  void end_released_drag(Session& session);

 private:
  [[nodiscard]] std::vector<SliderField> fields_of(const Session& session, int joint) const;
  void draw_row(Session& session, int joint);
  void slider(Session& session, int joint, std::vector<SliderField>& fields, int index,
              bool narrow);

  std::shared_ptr<const Skeleton> listed_;
  std::vector<int> moving_joints_;
  bool several_to_a_row_ = false;
  int revealed_node_ = -1;

  std::shared_ptr<client::Drag> drag_;
  std::shared_ptr<const Skeleton> held_skeleton_;
  int held_joint_ = -1;
  std::vector<SliderField> held_fields_;  // Shown in place of the server's, which lag.
  bool held_this_frame_ = false;
};

}  // namespace rigcast::viewer::panels
