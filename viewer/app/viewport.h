#pragma once

#include <memory>
#include <string>

#include "app/options.h"
#include "mirror/mirror.h"
#include "scene/camera.h"
#include "scene/input.h"
#include "scene/navigation.h"
#include "scene/posed_scene.h"
#include "scene/scene.h"
#include "scene/surface_library.h"

namespace rigcast::viewer {

// What a window shows of a rig, and from where. No OpenGL and no network.
class Viewport {
 public:
  explicit Viewport(const Options& options);

  // Both return whether the picture has changed.
  bool follow(const std::shared_ptr<const client::MirrorState>& state);
  bool handle(const InputEvent& event);

  void set_aspect(double aspect);

  // Posed when asked for, so that poses which arrive between frames cost nothing.
  const std::shared_ptr<const PosedScene>& posed_scene();
  [[nodiscard]] const OrbitCamera& camera() const { return camera_; }
  [[nodiscard]] const Display& display() const { return display_; }
  [[nodiscard]] bool has_rig() const { return scene_.skeleton != nullptr; }

 private:
  void change_structure();

  Viewpoint viewpoint_;
  std::string selected_name_;  // Indices change with the structure; names do not.
  Display display_;
  double aspect_;

  std::shared_ptr<const client::MirrorState> state_ = std::make_shared<client::MirrorState>();
  SurfaceLibrary library_;
  Scene scene_;
  std::shared_ptr<const PosedScene> posed_;  // Null when out of date.

  OrbitCamera camera_;
  std::string framed_rig_id_;
  Stage framed_stage_;
  Navigation navigation_;
};

}  // namespace rigcast::viewer
