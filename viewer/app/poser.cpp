#include "app/poser.h"

#include <utility>
#include <variant>

#include "posing/marks.h"
#include "posing/picking.h"
#include "session/styling.h"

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
  if (meshes_.update(gesture_ ? press_->target.grip : std::nullopt)) hover_stale_ = true;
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

Sketch Poser::sketch() {
  Sketch sketch;
  if (!viewport_.has_rig()) return sketch;
  const Puppet now = puppet();
  const Lens lens = viewport_.lens();
  if (session_.can_edit()) sketch_gizmo(now, lens, sketch);
  mark_constraints(now, lens, hovered_.grip ? hovered_.grip->pin : "", sketch);
  meshes_.sketch(now.scene, lens, gesture_ ? press_->target.grip : hovered_.grip, dragging(),
                 sketch);
  if (session_.state()->status == client::MirrorStatus::kLive) sketch_others(now, lens, sketch);
  sketch_own(now, lens, sketch);
  return sketch;
}

void Poser::sketch_gizmo(const Puppet& now, const Lens& lens, Sketch& sketch) const {
  const std::vector<Grip> gizmo = gizmo_grips(now, session_.selected_node());
  const int lit = gesture_ ? press_->target.gizmo_part : hovered_.gizmo_part;
  // A drag leaves only the part that it holds, or the limits of the joint that it turns.
  const bool whole = !gesture_ || (gesture_->goal() == nullptr && lit < 0);
  for (int i = 0; i < std::ssize(gizmo); ++i) {
    if (whole || i == lit) mark_grip(gizmo[i], lens, i == lit, sketch);
  }
}

void Poser::sketch_others(const Puppet& now, const Lens& lens, Sketch& sketch) const {
  // The watch may tell of our own drag before the drag's first reply names it.
  const bool unnamed = (drag_ && !drag_named_) || !ending_.empty();
  for (const v1::DragList::Drag& drag : session_.state()->drags.drags()) {
    const bool own = drag.id() == own_drag_id_ || (unnamed && drag.user() == session_.user());
    if (own) continue;
    mark_drag(now, lens, drag, sketch);
    meshes_.sketch_drag(now.scene, lens, drag, sketch);
  }
}

void Poser::sketch_own(const Puppet& now, const Lens& lens, Sketch& sketch) const {
  if (!pointer_) return;
  if (!gesture_) {
    if (const int node = viewport_.display().hovered_node;
        node >= 0 && node != session_.selected_node()) {
      mark_caption(*pointer_, skeleton_->nodes[node].name, false, sketch);
    }
  } else if (const v1::Goal* goal = gesture_->goal()) {
    mark_goal(now.scene, lens, *goal, shortfall_, sketch);
  } else if (!gesture_->grip().mesh) {
    mark_caption(*pointer_, gesture_->reading().text, gesture_->reading().at_limit, sketch);
  }
}

Puppet Poser::puppet() {
  const client::MirrorState& state = *session_.state();
  return {*viewport_.posed_scene(), state.pose, state.pins, session_.locked_joints(),
          session_.tool() == Tool::kFk};
}

Poser::Target Poser::target_at(const Eigen::Vector2d& place) {
  if (!viewport_.has_rig()) return {};
  const Puppet now = puppet();
  const Lens lens = viewport_.lens();
  const auto hit = pick(now.scene, lens, place);
  if (!session_.can_edit()) return {hit ? hit->node : -1};

  // A mesh is never selected or lit as a whole, so its targets have no node.
  if (auto handle = meshes_.handle_at(now.scene, lens, place)) return {-1, std::move(handle)};
  const std::vector<Grip> pins = pin_grips(now);
  if (const int i = grip_at(pins, lens, place); i >= 0) return {pins[i].node, pins[i]};
  const int selected = session_.selected_node();
  const std::vector<Grip> gizmo = gizmo_grips(now, selected);
  const int part = grip_at(gizmo, lens, place);
  const bool on_selected = hit && hit->node == selected;
  if (part >= 0 && !(on_selected && yields_to_body(gizmo[part], lens, place))) {
    return {selected, gizmo[part], part};
  }
  if (!hit) return {};
  if (auto handle = meshes_.surface_at(now.scene, *hit)) return {-1, std::move(handle)};
  return {hit->node, body_grip(now, lens, *hit)};
}

bool Poser::on_press(const PointerPress& press) {
  if (drag_) return true;
  if (press.button != Button::kLeft || press.shift) {
    camera_button_ = press.button;
    return false;
  }
  const Eigen::Vector2d place = viewport_.lens().screen_from_ndc(press.ndc);
  press_ = Press{place, target_at(place)};
  return press_->target.grip.has_value();
}

bool Poser::on_move(const Eigen::Vector2d& ndc) {
  pointer_ = viewport_.lens().screen_from_ndc(ndc);
  // The hovered node's name follows the pointer.
  if (viewport_.display().hovered_node >= 0) changed_ = true;
  if (!press_) return false;
  if (!press_->moved) {
    if ((*pointer_ - press_->place).norm() <= kLongestClickPt) return true;
    press_->moved = true;
    if (press_->target.grip) begin_drag();
  }
  if (!drag_) return false;
  const v1::DragRequest& step = gesture_->follow(*pointer_);
  session_.styling().trail().note_step(step);
  drag_->move(step);
  changed_ = true;
  return true;
}

void Poser::on_release(Button button) {
  if (button == camera_button_) camera_button_.reset();
  if (button != Button::kLeft || !press_) return;
  if (!press_->moved) {
    session_.select(press_->target.node);
    meshes_.add(press_->target.grip);
  }
  end_drag(true);
  press_.reset();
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
  } else if (key == 'r') {
    act(&Session::reset_selection);
  } else {
    return false;
  }
  return true;
}

void Poser::on_command(Command command) {
  if (command == Command::kDelete) {
    meshes_.remove(hovered_.grip);
  } else if (drag_) {
    if (command != Command::kRedo) end_drag(false);
  } else if (command == Command::kCancel) {
    press_.reset();
    session_.select(-1);
  } else {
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
  Styling& styling = session_.styling();
  gesture_.emplace(puppet(), *press_->target.grip, viewport_.lens(), press_->place,
                   styling.trail().resumed(styling.choice()));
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
    session_.styling().trail().note_reply(*reply);
    const std::string shortfall = gesture_->shortfall(*reply);
    if (std::exchange(shortfall_, shortfall) != shortfall) changed_ = true;
  }
  std::erase_if(ending_, [this](const std::unique_ptr<client::Drag>& drag) {
    if (!drag->done()) return false;
    StyleTrail& trail = session_.styling().trail();
    if (const auto reply = drag->latest()) {
      own_drag_id_ = reply->drag_id();
      trail.note_reply(*reply);
    }
    try {
      trail.note_reply(drag->finish());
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
  const auto pin_of = [](const Target& some) { return some.grip ? some.grip->pin : ""; };
  const auto on_mesh = [](const Target& some) { return some.grip && some.grip->mesh; };
  if (on_mesh(target) || on_mesh(hovered_)) changed_ = true;
  const bool on_body = target.gizmo_part < 0 && pin_of(target).empty();
  if (viewport_.set_hovered(on_body ? target.node : -1) ||
      target.gizmo_part != hovered_.gizmo_part || pin_of(target) != pin_of(hovered_)) {
    changed_ = true;
  }
  hovered_ = std::move(target);
}

}  // namespace rigcast::viewer
