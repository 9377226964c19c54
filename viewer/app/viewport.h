#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "client/mirror/mirror.h"
#include "viewer/app/options.h"
#include "viewer/posing/viewport_camera.h"
#include "viewer/scene/camera/camera.h"
#include "viewer/scene/camera/input.h"
#include "viewer/scene/camera/navigation.h"
#include "viewer/scene/posed_scene.h"
#include "viewer/scene/scene.h"
#include "viewer/scene/surface_library.h"

namespace rigcast::viewer {

// What a window shows of a rig, and from where. No OpenGL and no network.
class Viewport {
 public:
  explicit Viewport(const Options& options);

  // Each returns whether the picture has changed. A node is -1 for none.
  bool follow(const std::shared_ptr<const client::MirrorState>& state, int selected_node);
  bool handle(const InputEvent& event);
  bool set_display(const Display& display);
  bool set_hovered(int node);

  void set_size(PixelSize size);
  void set_free_width(double fraction);  // Between the panels; see OrbitCamera.

  // Posed when asked for, so that poses which arrive between frames cost nothing.
  const std::shared_ptr<const PosedScene>& posed_scene();
  [[nodiscard]] const OrbitCamera& camera() const { return camera_; }
  [[nodiscard]] ViewportCamera viewport_camera() const;
  [[nodiscard]] const Display& display() const { return display_; }
  // Grows when the rig or the camera moves, but not for a highlight or a toggle.
  [[nodiscard]] std::uint64_t motions() const { return motions_; }
  [[nodiscard]] bool has_rig() const { return scene_.skeleton != nullptr; }

 private:
  void change_structure();

  Viewpoint viewpoint_;
  Display display_;
  PixelSize size_;
  double free_width_ = 1;
  std::uint64_t motions_ = 1;

  std::shared_ptr<const client::MirrorState> state_ = std::make_shared<client::MirrorState>();
  SurfaceLibrary library_;
  Scene scene_;
  std::shared_ptr<const PosedScene> posed_;  // Null when out of date.

  OrbitCamera camera_;
  std::string framed_rig_id_;
  Ground framed_ground_;
  Navigation navigation_;
  CameraFollower follower_;
};

}  // namespace rigcast::viewer
