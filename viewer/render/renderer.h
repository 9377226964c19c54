#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "render/gpu_cache.h"
#include "render/handle.h"
#include "render/passes.h"
#include "render/picture.h"
#include "render/program.h"
#include "render/quality.h"
#include "render/render_target.h"
#include "render/shadows.h"
#include "scene/camera.h"
#include "scene/posed_scene.h"

namespace rigcast::viewer {

// Draws posed scenes in the current OpenGL context. A picture depends on draw()'s arguments alone,
// never on what was drawn before.
class Renderer {
 public:
  // The result lasts until the next call. Passing the same scene again reuses its shadows.
  const RenderTarget& draw(const std::shared_ptr<const PosedScene>& scene,
                           const OrbitCamera& camera, PixelSize size, const Quality& quality,
                           const Region& wanted = whole_picture());

  GpuCache& cache() { return cache_; }

 private:
  // What is kept for each quality, since a window may switch between two all the time.
  struct Tier {
    Quality quality;
    Shadows shadows;
    std::weak_ptr<const PosedScene> shadows_of;
    std::optional<RenderTarget> target;
  };

  Tier& tier_for(const Quality& quality);
  void upload(const PosedScene& scene, const OrbitCamera& camera, const Passes& passes);
  void draw_picture(const Display& display, const Passes& passes, const Quality& quality);
  void draw_backdrop(const Display& display);
  void draw_pass(const std::vector<Draw>& pass, const std::string& defines, double shadow_blur = 0);

  GpuCache cache_;
  ProgramVariants surface_programs_{"surface.vert", "surface.frag"};
  ProgramVariants backdrop_programs_{"screen.vert", "backdrop.frag"};
  ProgramVariants ground_shadow_program_{"screen.vert", "ground_shadow.frag"};
  gl::VertexArray no_vertices_;
  gl::Buffer frame_uniforms_;
  gl::Buffer instances_;
  gl::BufferTexture deformations_;
  std::vector<Tier> tiers_;
};

// Whether the current context draws on the CPU.
bool is_software_renderer();

}  // namespace rigcast::viewer
