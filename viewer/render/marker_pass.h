#pragma once

#include <map>
#include <memory>

#include "viewer/render/handle.h"
#include "viewer/render/picture.h"
#include "viewer/render/program.h"
#include "viewer/scene/camera/camera.h"
#include "viewer/scene/posed_scene.h"

namespace rigcast::viewer {

// Draws the points and segments of markers. Each is uploaded once, and kept while it is shown.
class MarkerPass {
 public:
  void draw(const PosedScene& scene, const OrbitCamera& camera, PixelSize size);

 private:
  struct Uploaded {
    explicit Uploaded(const Marker& marker);

    gl::Buffer vertices;
    gl::VertexArray layout;
  };

  ProgramVariants programs_{"marker.vert", "marker.frag"};
  std::map<std::shared_ptr<const Marker>, Uploaded> uploaded_;
};

}  // namespace rigcast::viewer
