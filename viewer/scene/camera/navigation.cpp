#include "viewer/scene/camera/navigation.h"

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

#include "common/kinematics/fk.h"

namespace rigcast::viewer {
namespace {

constexpr double kZoomPerNotch = 0.87;
constexpr double kAzimuthRadPerNdc = 3.2;
constexpr double kElevationRadPerNdc = 1.8;

// The hull is made of boxes, which stand well clear of round shapes, so a rig of modest size is
// framed by its vertices.
std::vector<Eigen::Vector3d> rig_outline(const PosedScene& scene) {
  constexpr std::size_t kMostVertices = 500'000;
  std::vector<Eigen::Vector3d> points;
  for (const Batch& batch : scene.draws.batches()) {
    if (batch.layer != Layer::kRig || batch.surface->bounds.isEmpty()) continue;
    const std::vector<float>& positions = batch.surface->triangles->positions;
    for (const Instance& instance : batch.instances) {
      if (!batch.deformation.empty()) {
        append_hull(batch, instance, points);
        continue;
      }
      if (points.size() + positions.size() / 3 > kMostVertices) return scene.hull;
      for (std::size_t i = 0; i < positions.size(); i += 3) {
        points.push_back(instance.world_from_surface *
                         Eigen::Vector3f::Map(&positions[i]).cast<double>());
      }
    }
  }
  // Bones that are drawn on top are in the hull alone.
  return points.empty() || scene.display.bones ? scene.hull : points;
}

std::vector<Eigen::Vector3d> outline(const PosedScene& scene) {
  std::vector<Eigen::Vector3d> points = rig_outline(scene);
  append_marker_hull(scene, points);
  return points;
}

void frame_selection(const PosedScene& scene, OrbitCamera& camera) {
  const int node = scene.display.selected_node;
  if (node < 0) {
    camera.frame(outline(scene), kWindowFill);
  } else {
    camera.frame(subtree_hull(scene, node), kWindowFill);
  }
}

bool is_well_in_view(const Eigen::Vector3d& point, const OrbitCamera& camera) {
  const double depth = -(camera.world_from_eye().inverse() * point).z() / camera.distance();
  const Eigen::Vector2d ndc = camera.ndc_from_world(point).cwiseAbs();
  return depth > 0.6 && depth < 3 && ndc.x() < 0.75 * camera.free_width() && ndc.y() < 0.7;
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
    camera.frame(outline(scene), kWindowFill);
  } else {
    return false;
  }
  return true;
}

}  // namespace

OrbitCamera place_camera(const PosedScene& scene, const Viewpoint& viewpoint, double aspect,
                         double fill, double free_width) {
  OrbitCamera camera(scene.ground);
  camera.set_aspect(aspect);
  camera.set_free_width(free_width);
  camera.set_orthographic(viewpoint.orthographic);
  camera.set_view(viewpoint.view);
  if (viewpoint.up) camera.set_up(*viewpoint.up);

  const int selected = scene.display.selected_node;
  if (viewpoint.target) {
    camera.frame_around(*viewpoint.target, scene.hull, fill);
  } else if (selected >= 0) {
    // The rig lies off centre, so its far side may come nearer the edge.
    camera.frame_around(scene.world_from_node[selected].translation(), scene.hull,
                        std::min(fill + 0.12, 0.92));
  } else {
    camera.frame(outline(scene), fill);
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

void CameraFollower::follow(const Skeleton& skeleton, std::span<const double> pose, bool played,
                            bool always, OrbitCamera& camera) {
  // Of the rig's size. A body that sways on the spot leaves the camera still.
  constexpr double kSlack = 0.1;
  if (std::ranges::count_if(skeleton.joints, &Joint::motion_root) != 1) return;
  const int root = std::ranges::find_if(skeleton.joints, &Joint::motion_root)->node;
  const Eigen::Vector3d away = world_from_node(skeleton, pose, root).translation() - anchor_;
  if (!played || !always) {
    if (played && is_well_in_view(anchor_, camera) && !is_well_in_view(anchor_ + away, camera))
      camera.carry(away);
    anchor_ += away;
    return;
  }
  const Eigen::Vector3d pull =
      std::max(away.norm() - kSlack * skeleton.size, 0.0) * away.normalized();
  anchor_ += pull;
  camera.carry(pull);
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
