#include "scene/navigation.h"

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

namespace rigcast::viewer {
namespace {

constexpr double kZoomPerNotch = 0.87;
constexpr double kAzimuthRadPerNdc = 3.2;
constexpr double kElevationRadPerNdc = 1.8;

void frame_selection(const PosedScene& scene, OrbitCamera& camera) {
  const int node = scene.display.selected_node;
  if (node < 0) {
    camera.frame(scene.hull, kWindowFill);
  } else {
    camera.frame(subtree_hull(scene, node), kWindowFill);
  }
}

bool move_by_key(char32_t key, const PosedScene& scene, OrbitCamera& camera) {
  const auto* named = std::ranges::find_if(
      kViews, [&](const NamedView& view) { return static_cast<char32_t>(view.key) == key; });
  if (named != kViews.end()) {
    camera.set_view(named->view);
  } else if (key == '5') {
    camera.set_orthographic(!camera.orthographic());
  } else if (key == 'f') {
    frame_selection(scene, camera);
  } else if (key == 'a') {
    camera.frame(scene.hull, kWindowFill);
  } else {
    return false;
  }
  return true;
}

}  // namespace

OrbitCamera place_camera(const PosedScene& scene, const Viewpoint& viewpoint, double aspect,
                         double fill) {
  OrbitCamera camera(scene.stage);
  camera.set_aspect(aspect);
  camera.set_orthographic(viewpoint.orthographic);
  camera.set_view(viewpoint.view);
  if (viewpoint.up) camera.set_up(*viewpoint.up);

  const int selected = scene.display.selected_node;
  if (viewpoint.target) {
    camera.frame_around(*viewpoint.target, scene.hull, fill);
  } else if (selected >= 0) {
    // The rig lies off centre, so its far side may come nearer the edge.
    camera.frame_around(scene.world_from_node[selected].translation(), scene.hull, 0.92);
  } else {
    camera.frame(scene.hull, fill);
  }

  if (viewpoint.eye) {
    Eigen::Vector3d target = camera.target();
    if (!viewpoint.target && selected < 0 && !scene.hull.empty()) {
      Eigen::AlignedBox3d box;
      for (const Eigen::Vector3d& point : scene.hull) box.extend(point);
      target = box.center();
    }
    if (*viewpoint.eye != target) camera.look_at(*viewpoint.eye, target);
  }
  return camera;
}

bool Navigation::handle(const InputEvent& event, const PosedScene& scene, OrbitCamera& camera) {
  if (const auto* press = std::get_if<PointerPress>(&event)) {
    drag_ = *press;
  } else if (const auto* release = std::get_if<PointerRelease>(&event)) {
    if (drag_ && drag_->button == release->button) drag_.reset();
  } else if (const auto* move = std::get_if<PointerMove>(&event); move != nullptr && drag_) {
    const Eigen::Vector2d shift = move->ndc - drag_->ndc;
    drag_->ndc = move->ndc;
    if (drag_->shift || drag_->button == Button::kRight) {
      camera.pan(shift);
    } else {
      camera.orbit(-kAzimuthRadPerNdc * shift.x(), -kElevationRadPerNdc * shift.y());
    }
    return true;
  } else if (const auto* scroll = std::get_if<Scroll>(&event)) {
    camera.zoom(std::pow(kZoomPerNotch, scroll->notches), scroll->ndc);
    return true;
  } else if (const auto* typed = std::get_if<Typed>(&event)) {
    return move_by_key(typed->character, scene, camera);
  }
  return false;
}

}  // namespace rigcast::viewer
