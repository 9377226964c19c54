#include "viewer/app/poser.h"

#include <utility>
#include <variant>

#include "viewer/posing/annotate.h"
#include "viewer/posing/body_grips.h"
#include "viewer/posing/picking.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/session/style_controller.h"

namespace rigcast::viewer {
namespace {

constexpr double kLongestClickPt = 3;

}  // namespace

Poser::Poser(Session& session, Viewport& viewport, std::function<void()> wake)
    : session_(session), viewport_(viewport), wake_(std::move(wake)) {}

bool Poser::handle(const InputEvent& event) {
  hover_stale_ = true;
  if (const auto* press = std::get_if<PointerPress>(&event)) return on_press(*press);
  if (const auto* move = std::get_if<PointerMove>(&event)) return on_move(move->ndc);
  if (const auto* release = std::get_if<PointerRelease>(&event)) {
    on_release(release->button);
    return false;
  }
  if (const auto* command = std::get_if<Command>(&event)) {
    on_command(*command);
    return true;
  }
  if (std::holds_alternative<PointerLeave>(event) && !drag_) pointer_.reset();
  // The camera holds still under a drag.
  if (drag_) return true;
  const auto* typed = std::get_if<Typed>(&event);
  return typed != nullptr && on_key(typed->character);
}

bool Poser::update() {
  const std::shared_ptr<const Skeleton>& skeleton = session_.state()->skeleton;
  if (std::exchange(skeleton_, skeleton) != skeleton) {
    own_drag_id_ = 0;
    end_drag(false);
    press_.reset();
    hover({});
  }
  follow_drags();
  if (meshes_.update(gesture_ ? press_->target.draggable : std::nullopt)) hover_stale_ = true;
  // What is hovered may move away from a pointer that stays still.
  const bool moved = std::exchange(motions_, viewport_.motions()) != viewport_.motions();
  if (moved && hovered_.node >= 0) hover_stale_ = true;
  act_unless_waiting();
  if (camera_button_ || (press_ && press_->moved)) {
    hover({});
  } else if (!press_ && std::exchange(hover_stale_, false)) {
    hover(pointer_ ? target_at(*pointer_) : Target());
  }
  return std::exchange(changed_, false);
}

Annotations Poser::annotations() {
  Annotations annotations;
  if (!viewport_.has_rig()) return annotations;
  const PosingContext now = posing_context();
  const ViewportCamera camera = viewport_.viewport_camera();
  if (viewport_.display().trail) {
    const Trail& trail = session_.playhead().trail(session_.selected_node());
    annotate_trail(trail.path, trail.keys, camera, annotations);
  }
  annotate_labels(now.scene, camera, annotations);
  if (session_.can_edit() && !gesture_ && !session_.playhead().is_playing()) {
    annotate_grips(now, camera, session_.selected_node(), hovered_.node, annotations);
  }
  if (session_.can_edit()) annotate_gizmo(now, camera, annotations);
  annotate_constraints(now, camera, hovered_.draggable ? hovered_.draggable->pin : "", annotations);
  meshes_.annotate(now.scene, camera, gesture_ ? press_->target.draggable : hovered_.draggable,
                   dragging(), annotations);
  if (session_.state()->status == client::MirrorStatus::kLive)
    annotate_other_drags(now, camera, annotations);
  annotate_pointer(now, camera, annotations);
  return annotations;
}

void Poser::annotate_gizmo(const PosingContext& now, const ViewportCamera& camera,
                           Annotations& annotations) const {
  const std::vector<Draggable> gizmo = gizmo_draggables(now, session_.selected_node());
  const int lit = gesture_ ? press_->target.gizmo_part : hovered_.gizmo_part;
  // During a drag, only the part that is held is drawn. A drag of the body in FK keeps the whole
  // gizmo, which shows the joint's limits.
  const bool whole = !gesture_ || (gesture_->goal() == nullptr && lit < 0);
  for (int i = 0; i < std::ssize(gizmo); ++i) {
    if (whole || i == lit) annotate_gizmo_part(gizmo[i], camera, i == lit, annotations);
  }
}

void Poser::annotate_other_drags(const PosingContext& now, const ViewportCamera& camera,
                                 Annotations& annotations) const {
  // The watch may tell of our own drag before the drag's first reply names it.
  const bool unnamed = (drag_ && !drag_named_) || !ending_.empty();
  for (const v1::DragList::Drag& drag : session_.state()->drags.drags()) {
    const bool own = drag.id() == own_drag_id_ || (unnamed && drag.user() == session_.user());
    if (own) continue;
    annotate_drag(now, camera, drag, annotations);
    meshes_.annotate_drag(now.scene, camera, drag, annotations);
  }
}

void Poser::annotate_pointer(const PosingContext& now, const ViewportCamera& camera,
                             Annotations& annotations) const {
  if (!pointer_) return;
  if (!gesture_) {
    if (const int node = viewport_.display().hovered_node;
        node >= 0 && node != session_.selected_node()) {
      add_caption(*pointer_, std::string(session_.short_name(skeleton_->nodes[node].name)), false,
                  annotations);
    }
  } else if (const v1::Goal* goal = gesture_->goal()) {
    annotate_goal(now.scene, camera, *goal, shortfall_, annotations);
  } else if (!gesture_->draggable().mesh) {
    add_caption(*pointer_, gesture_->readout().text, gesture_->readout().at_limit, annotations);
  }
}

PosingContext Poser::posing_context() {
  const client::MirrorState& state = *session_.state();
  return {*viewport_.posed_scene(),
          state.pose,
          state.pins,
          session_.locked_joints(),
          session_.tool() == Tool::kFk,
          session_.humanoid().body.get(),
          session_.body_settings().natural,
          session_.body_settings().has_floor};
}

Poser::Target Poser::target_at(const Eigen::Vector2d& place, bool through_gizmo) {
  if (!viewport_.has_rig()) return {};
  const PosingContext now = posing_context();
  const ViewportCamera camera = viewport_.viewport_camera();
  auto hit = pick(now.scene, camera, place);
  if (!session_.can_edit()) return {hit ? hit->node : -1};

  // A mesh is never selected or lit as a whole, so its targets have no node.
  if (auto handle = meshes_.handle_at(now.scene, camera, place)) return {-1, std::move(handle)};
  const std::vector<Draggable> pins = pin_draggables(now);
  if (const int i = draggable_at(pins, camera, place); i >= 0) return {pins[i].node, pins[i]};
  if (hit) hit->node = node_meant(now, camera, hit->node);
  const int selected = session_.selected_node();
  const std::vector<Draggable> gizmo = gizmo_draggables(now, selected);
  const int part = draggable_at(gizmo, camera, place);
  const bool on_selected = hit && hit->node == selected;
  if (part >= 0 && !through_gizmo && !(on_selected && yields_to_body(gizmo[part], camera, place))) {
    return {selected, gizmo[part], part};
  }
  const std::vector<Draggable> grips = grip_draggables(now);
  if (const int i = draggable_at(grips, camera, place); i >= 0) return {grips[i].node, grips[i]};
  if (!hit) return {};
  if (auto handle = meshes_.surface_at(now.scene, *hit)) return {-1, std::move(handle)};
  return {hit->node, body_draggable(now, camera, *hit)};
}

bool Poser::on_press(const PointerPress& press) {
  if (drag_) return true;
  if (press.button != Button::kLeft || press.shift) {
    camera_button_ = press.button;
    return false;
  }
  const Eigen::Vector2d place = viewport_.viewport_camera().screen_from_ndc(press.ndc);
  press_ = Press{place, target_at(place), press.control};
  return press_->target.draggable.has_value();
}

bool Poser::on_move(const Eigen::Vector2d& ndc) {
  pointer_ = viewport_.viewport_camera().screen_from_ndc(ndc);
  // The hovered node's name follows the pointer.
  if (viewport_.display().hovered_node >= 0) changed_ = true;
  if (!press_) return false;
  if (!press_->moved) {
    if ((*pointer_ - press_->place).norm() <= kLongestClickPt) return true;
    press_->moved = true;
    if (press_->target.draggable) begin_drag();
  }
  if (!drag_) return false;
  const v1::DragRequest& step = gesture_->follow(*pointer_);
  session_.style_controller().last_drag().note_step(step);
  drag_->move(session_.with_avoidance(step));
  changed_ = true;
  return true;
}

void Poser::on_release(Button button) {
  if (button == camera_button_) camera_button_.reset();
  if (button != Button::kLeft || !press_) return;
  if (!press_->moved) on_click(*press_);
  end_drag(true);
  press_.reset();
}

// A gizmo is for dragging, so a click on it means the part behind it, if there is one.
void Poser::on_click(const Press& press) {
  const int node =
      press.target.gizmo_part < 0 ? press.target.node : target_at(press.place, true).node;
  if (press.adds) {
    session_.toggle_selected(node);
  } else if (node >= 0 || press.target.gizmo_part < 0) {
    session_.select(node);
    meshes_.add(press.target.draggable);
  }
}

bool Poser::on_key(char32_t key) {
  if (key == 'i' || key == 'k') {
    session_.set_tool(key == 'i' ? Tool::kIk : Tool::kFk);
  } else if (key == 'p') {
    act(&Session::toggle_pin);
  } else if (key == 'o') {
    act(&Session::toggle_pole);
  } else if (key == 'l') {
    act(static_cast<Action>(&Session::toggle_lock));
  } else if (key == 'd') {
    session_.toggle_avoiding();
  } else if (key == 'r') {
    act(&Session::reset_selection);
  } else {
    return false;
  }
  return true;
}

void Poser::on_command(Command command) {
  if (command == Command::kDelete) {
    meshes_.remove(hovered_.draggable);
  } else if (drag_) {
    if (command == Command::kCancel || command == Command::kUndo) end_drag(false);
  } else if (command == Command::kCancel) {
    press_.reset();
    session_.stop_moving();
    session_.select(-1);
  } else if (command == Command::kUndo || command == Command::kRedo) {
    act(command == Command::kUndo ? &Session::undo : &Session::redo);
  }
}

void Poser::act(Action action) {
  waiting_.push_back(action);
  act_unless_waiting();
}

void Poser::act_unless_waiting() {
  if (!ending_.empty()) return;
  for (const Action action : std::exchange(waiting_, {})) {
    (session_.*action)();
    changed_ = true;
  }
}

void Poser::begin_drag() {
  session_.select(press_->target.node);
  StyleController& style_controller = session_.style_controller();
  gesture_.emplace(posing_context(), *press_->target.draggable, viewport_.viewport_camera(),
                   press_->place, style_controller.last_drag().resumed(style_controller.choice()));
  drag_ = std::make_unique<client::Drag>(session_.client(), session_.rig(), wake_);
  drag_named_ = false;
}

void Poser::end_drag(bool keep) {
  if (!drag_) return;
  if (keep) {
    drag_->commit();
  } else {
    drag_->cancel();
  }
  ending_.push_back(std::move(drag_));
  gesture_.reset();
  shortfall_.clear();
  changed_ = true;
}

void Poser::follow_drags() {
  if (drag_ && drag_->done()) end_drag(false);
  if (const auto reply = drag_ ? drag_->latest() : std::nullopt) {
    own_drag_id_ = reply->drag_id();
    drag_named_ = true;
    session_.style_controller().last_drag().note_reply(*reply);
    const std::string shortfall = gesture_->shortfall(*reply);
    if (std::exchange(shortfall_, shortfall) != shortfall) changed_ = true;
  }
  std::erase_if(ending_, [this](const std::unique_ptr<client::Drag>& drag) {
    if (!drag->done()) return false;
    LastStyledDrag& last_drag = session_.style_controller().last_drag();
    if (const auto reply = drag->latest()) {
      own_drag_id_ = reply->drag_id();
      last_drag.note_reply(*reply);
    }
    try {
      last_drag.note_reply(drag->finish());
    } catch (const client::RpcError& error) {
      session_.say(error.what(), true);
    }
    changed_ = hover_stale_ = true;
    return true;
  });
  // A restarted server gives out the same ids again.
  if (session_.state()->status != client::MirrorStatus::kLive) own_drag_id_ = 0;
}

void Poser::hover(Target target) {
  const auto pin_of = [](const Target& some) { return some.draggable ? some.draggable->pin : ""; };
  const auto on_mesh = [](const Target& some) { return some.draggable && some.draggable->mesh; };
  if (on_mesh(target) || on_mesh(hovered_)) changed_ = true;
  const bool on_body = target.gizmo_part < 0 && pin_of(target).empty();
  if (viewport_.set_hovered(on_body ? target.node : -1) ||
      target.gizmo_part != hovered_.gizmo_part || pin_of(target) != pin_of(hovered_)) {
    changed_ = true;
  }
  hovered_ = std::move(target);
}

}  // namespace rigcast::viewer
