#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/drag.h"
#include "viewer/app/mesh_poser.h"
#include "viewer/app/viewport.h"
#include "viewer/posing/draggable.h"
#include "viewer/posing/gesture.h"
#include "viewer/scene/annotations.h"
#include "viewer/scene/camera/input.h"
#include "viewer/session/session.h"

namespace rigcast::viewer {

// Turns the pointer and keys into selections, drags and calls. It never waits for the network.
class Poser {
 public:
  // `wake` is called on other threads when update() has something to do.
  Poser(Session& session, Viewport& viewport, std::function<void()> wake);

  // Returns whether it has taken the event, which the camera should then not get. The viewport
  // must be showing the session's state, and update() must have seen it.
  bool handle(const InputEvent& event);

  // Call after each batch of events. Returns whether there is something new to draw.
  bool update();

  [[nodiscard]] bool dragging() const { return drag_ != nullptr; }
  [[nodiscard]] Annotations annotations();

 private:
  // What is under the pointer.
  struct Target {
    int node = -1;
    std::optional<Draggable> draggable;
    int gizmo_part = -1;  // Its index among gizmo_draggables().
  };
  // The left button is down.
  struct Press {
    Eigen::Vector2d place;
    Target target;
    bool adds = false;   // To the selection.
    bool moved = false;  // Too far for a click.
  };

  using Action = void (Session::*)();

  [[nodiscard]] PosingContext posing_context();
  [[nodiscard]] Target target_at(const Eigen::Vector2d& place, bool through_gizmo = false);
  void on_click(const Press& press);
  bool on_press(const PointerPress& press);
  bool on_move(const Eigen::Vector2d& ndc);
  void on_release(Button button);
  bool on_key(char32_t key);
  void on_command(Command command);
  void act(Action action);
  void act_unless_waiting();
  void begin_drag();
  void end_drag(bool keep);
  void follow_drags();
  void hover(Target target);
  void annotate_gizmo(const PosingContext& now, const ViewportCamera& camera,
                      Annotations& annotations) const;
  void annotate_other_drags(const PosingContext& now, const ViewportCamera& camera,
                            Annotations& annotations) const;
  void annotate_pointer(const PosingContext& now, const ViewportCamera& camera,
                        Annotations& annotations) const;

  Session& session_;
  Viewport& viewport_;
  std::function<void()> wake_;
  MeshPoser meshes_{session_};

  std::shared_ptr<const Skeleton> skeleton_;  // Which all indices here are into.
  std::optional<Eigen::Vector2d> pointer_;    // Unset over a panel and outside the window.
  bool hover_stale_ = false;                  // Picking waits for the last event of a batch.
  std::optional<Button> camera_button_;       // While it is down, nothing is hovered.
  std::uint64_t motions_ = 0;
  Target hovered_;
  std::optional<Press> press_;
  std::optional<Gesture> gesture_;  // Set exactly when `drag_` is.
  std::unique_ptr<client::Drag> drag_;
  std::uint64_t own_drag_id_ = 0;  // Of the latest one that the server has named.
  bool drag_named_ = false;
  std::string shortfall_;
  std::vector<std::unique_ptr<client::Drag>> ending_;
  std::vector<Action> waiting_;  // An undo must not overtake the drag that it is meant for.
  bool changed_ = false;
};

}  // namespace rigcast::viewer
