#include "app/viewport.h"

#include <fmt/format.h>

#include <cmath>
#include <variant>

#include "model/error.h"
#include "scene/draping.h"

namespace rigcast::viewer {
namespace {

// Whether a camera that suited one stage still suits the other.
bool alike(const Stage& a, const Stage& b) {
  return a.world_from_stage == b.world_from_stage && std::abs(std::log2(a.size / b.size)) < 2;
}

}  // namespace

Viewport::Viewport(const Options& options)
    : viewpoint_(options.viewpoint),
      selected_name_(options.selected_node),
      display_(options.display),
      aspect_(options.size.aspect()) {
  camera_.set_aspect(aspect_);
}

bool Viewport::follow(const std::shared_ptr<const client::MirrorState>& state) {
  if (state == state_) return false;
  const bool restructured =
      state->skeleton != state_->skeleton || (state->skeleton && state->rig_id != state_->rig_id);
  const bool changed =
      restructured || state->pose != state_->pose || state->draped != state_->draped;
  state_ = state;
  if (changed) posed_.reset();
  if (restructured) change_structure();
  return changed;
}

bool Viewport::handle(const InputEvent& event) {
  if (const auto* typed = std::get_if<Typed>(&event)) {
    for (const Toggle& toggle : kToggles) {
      if (typed->character != static_cast<char32_t>(toggle.key)) continue;
      display_.*toggle.shown = !(display_.*toggle.shown);
      posed_.reset();
      return true;
    }
  }
  return navigation_.handle(event, *posed_scene(), camera_);
}

void Viewport::set_aspect(double aspect) {
  aspect_ = aspect;
  camera_.set_aspect(aspect);
}

const std::shared_ptr<const PosedScene>& Viewport::posed_scene() {
  if (!posed_) {
    drape_scene(state_->draped, scene_);
    posed_ = std::make_shared<const PosedScene>(
        has_rig() ? pose_scene(scene_, state_->pose, display_) : PosedScene{.display = display_});
  }
  return posed_;
}

void Viewport::change_structure() {
  display_.selected_node = -1;
  if (!state_->skeleton) {
    scene_ = {};
    framed_rig_id_.clear();
    camera_ = place_camera(*posed_scene(), {}, aspect_, kWindowFill);
    return;
  }
  // The old scene lives until the new one is built, which thus finds its surfaces.
  scene_ = build_scene(state_->skeleton, library_);
  if (!selected_name_.empty()) {
    try {
      display_.selected_node = state_->skeleton->node_index.at(selected_name_);
    } catch (const Error& error) {
      fmt::print(stderr, "rigcast-viewer: warning: nothing is selected: {}\n", error.what());
      selected_name_.clear();
    }
  }
  // An edit leaves the camera where the user put it; another rig is framed afresh.
  const PosedScene& posed = *posed_scene();
  if (state_->rig_id == framed_rig_id_ && alike(posed.stage, framed_stage_)) return;
  camera_ = place_camera(posed, viewpoint_, aspect_, kWindowFill);
  framed_rig_id_ = state_->rig_id;
  framed_stage_ = posed.stage;
}

}  // namespace rigcast::viewer
