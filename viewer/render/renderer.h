#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/render/gpu_cache.h"
#include "viewer/render/handle.h"
#include "viewer/render/marker_pass.h"
#include "viewer/render/material_binding.h"
#include "viewer/render/passes.h"
#include "viewer/render/picture.h"
#include "viewer/render/program.h"
#include "viewer/render/quality.h"
#include "viewer/render/render_target.h"
#include "viewer/render/shadows.h"
#include "viewer/scene/camera/camera.h"
#include "viewer/scene/posed_scene.h"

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
  void draw_picture(const PosedScene& scene, const OrbitCamera& camera, const Passes& passes,
                    const Tier& tier);
  void draw_backdrop(const Display& display);
  void draw_pass(const std::vector<Draw>& pass, const std::string& defines, Detail detail,
                 double shadow_blur = 0);

  GpuCache cache_;
  ProgramVariants surface_programs_{"surface.vert", "surface.frag"};
  ProgramVariants backdrop_programs_{"screen.vert", "backdrop.frag"};
  ProgramVariants ground_shadow_program_{"screen.vert", "ground_shadow.frag"};
  MarkerPass markers_;
  gl::VertexArray no_vertices_;
  gl::Buffer frame_uniforms_;
  gl::Buffer instances_;
  gl::BufferTexture deformations_;
  std::vector<Tier> tiers_;
};

// Whether the current context draws on the CPU.
bool is_software_renderer();

}  // namespace rigcast::viewer
