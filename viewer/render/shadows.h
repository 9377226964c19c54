#pragma once

#include <functional>

#include "viewer/render/handle.h"
#include "viewer/render/program.h"
#include "viewer/render/quality.h"

namespace rigcast::viewer {

// The depths that the key light sees, and the soft shadow that they leave on the ground. Neither
// depends on the camera.
class Shadows {
 public:
  explicit Shadows(const Quality& quality);

  // Remakes both textures. `blur` is the program of shaders/ground_shadow.frag.
  void update(const std::function<void()>& draw_casters, ProgramVariants& blur,
              const gl::VertexArray& no_vertices) const;

  // Binds both for the shaders that receive shadows.
  void bind() const;

 private:
  Quality quality_;
  gl::Texture depths_;
  gl::Texture ground_;
  gl::Framebuffer depths_target_;
  gl::Framebuffer ground_target_;
};

}  // namespace rigcast::viewer
