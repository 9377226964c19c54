#include "viewer/app/viewport.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "viewer/scene/draping.h"

namespace rigcast::viewer {
namespace {

// Whether a camera that was placed for one rig still suits the other: same up axis, similar size.
bool alike(const Ground& a, const Ground& b) {
  return a.world_from_ground == b.world_from_ground && std::abs(std::log2(a.size / b.size)) < 2;
}

std::optional<double> playback_time_s(const client::MirrorState& state) {
  return state.playback ? std::optional(state.playback->time()) : std::nullopt;
}

}  // namespace

Viewport::Viewport(const Options& options)
    : viewpoint_(options.viewpoint), display_(options.display), size_(options.size) {
  camera_.set_aspect(size_.aspect());
}

bool Viewport::follow(const std::shared_ptr<const client::MirrorState>& state, int selected_node) {
  if (state == state_ && selected_node == display_.selected_node) return false;
  const bool restructured =
      state->skeleton != state_->skeleton || (state->skeleton && state->rig_id != state_->rig_id);
  const bool moved = restructured || state->pose != state_->pose ||
                     state->draped != state_->draped || state->markers != state_->markers;
  std::vector<int> beyond_limits = client::nodes_beyond_limits(*state);
  const bool changed = moved || selected_node != display_.selected_node ||
                       beyond_limits != display_.nodes_beyond_limits;
  const bool played = !restructured && state->drags.drags().empty() &&
                      playback_time_s(*state) != playback_time_s(*state_);
  if (moved) ++motions_;
  display_.selected_node = selected_node;
  display_.nodes_beyond_limits = std::move(beyond_limits);
  state_ = state;
  if (changed) posed_.reset();
  if (restructured) change_structure();
  // A camera that flags have placed stays there.
  if (moved && has_rig() && !viewpoint_.eye && !viewpoint_.target) {
    follower_.follow(*state_->skeleton, state_->pose, played, display_.follow, camera_);
  }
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
  if (!navigation_.handle(event, *posed_scene(), camera_)) return false;
  ++motions_;
  return true;
}

bool Viewport::set_display(const Display& display) {
  if (display == display_) return false;
  display_ = display;
  posed_.reset();
  return true;
}

bool Viewport::set_hovered(int node) {
  Display display = display_;
  display.hovered_node = node;
  return set_display(display);
}

void Viewport::set_size(PixelSize size) {
  if (size != size_) ++motions_;
  size_ = size;
  camera_.set_aspect(size.aspect());
}

void Viewport::set_free_width(double fraction) {
  free_width_ = fraction;
  camera_.set_free_width(fraction);
}

ViewportCamera Viewport::viewport_camera() const {
  // In a taller window, handles grow with the rig.
  constexpr double kMostHeightPt = 720;
  const double height_pt = std::min<double>(size_.height, kMostHeightPt);
  return {camera_, {size_.aspect() * height_pt, height_pt}};
}

const std::shared_ptr<const PosedScene>& Viewport::posed_scene() {
  if (!posed_) {
    drape_scene(state_->draped, scene_);
    scene_.markers = state_->markers;
    posed_ = std::make_shared<const PosedScene>(
        has_rig() ? pose_scene(scene_, state_->pose, display_) : PosedScene{.display = display_});
  }
  return posed_;
}

void Viewport::change_structure() {
  display_.hovered_node = -1;
  if (!state_->skeleton) {
    scene_ = {};
    framed_rig_id_.clear();
    camera_ = place_camera(*posed_scene(), {}, size_.aspect(), kWindowFill);
    return;
  }
  // The old scene lives until the new one is built, so that the new one reuses its surfaces.
  scene_ = build_scene(state_->skeleton, library_);
  // An edit leaves the camera where the user put it; another rig is framed afresh.
  const PosedScene& posed = *posed_scene();
  if (state_->rig_id == framed_rig_id_ && alike(posed.ground, framed_ground_)) return;
  camera_ = place_camera(posed, viewpoint_, size_.aspect(), kWindowFill, free_width_);
  framed_rig_id_ = state_->rig_id;
  framed_ground_ = posed.ground;
}

}  // namespace rigcast::viewer
