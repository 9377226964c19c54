#include "viewer/render/renderer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "viewer/render/frame_uniforms.h"

namespace rigcast::viewer {
namespace {

void apply_deformation(const Program& program, const Draw& draw) {
  const Primitive& triangles = *draw.batch->surface->triangles;
  program.set("first_joint", draw.first_joint);
  program.set("joint_count", static_cast<int>(draw.batch->deformation.joints.size()));
  program.set("morph_count", draw.morph_count);
  program.set("influences", triangles.influences);
  program.set("vertex_count", static_cast<int>(triangles.vertex_count()));
}

PixelSize reduced(PixelSize size, int most_pixels) {
  const double scale = std::sqrt(static_cast<double>(most_pixels) / size.width / size.height);
  if (most_pixels == 0 || scale >= 1) return size;
  return {std::max(1, static_cast<int>(std::lround(scale * size.width))),
          std::max(1, static_cast<int>(std::lround(scale * size.height)))};
}

// The height of a pixel at the depth of the camera's target, in the world's units.
double pixel_at_target(const OrbitCamera& camera, PixelSize size) {
  return camera.ray_through({0, 2.0 / size.height}).distance(camera.target());
}

}  // namespace

const RenderTarget& Renderer::draw(const std::shared_ptr<const PosedScene>& scene,
                                   const OrbitCamera& camera, PixelSize size,
                                   const Quality& quality, const Region& wanted) {
  Tier& tier = tier_for(quality);
  if (!tier.target || tier.target->shown_size() != size) {
    tier.target.emplace(reduced(size, quality.most_pixels), quality.samples, size);
  }
  const bool remake_shadows = scene->display.shadows && tier.shadows_of.lock() != scene;
  const Passes passes =
      plan_passes(*scene, camera, remake_shadows,
                  quality.mesh_error_pixels * pixel_at_target(camera, tier.target->size()));
  upload(*scene, camera, passes);

  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDisable(GL_BLEND);
  if (remake_shadows) {
    tier.shadows.update(
        [&] { draw_pass(passes.casters, "#define FROM_LIGHT\n", Detail::kOutline); },
        ground_shadow_program_, no_vertices_);
    tier.shadows_of = scene;
  }
  tier.shadows.bind();
  tier.target->begin(wanted);
  draw_picture(*scene, camera, passes, tier);
  tier.target->finish();

  // A scene without a rig is a gap between rigs, and the same textures are likely to be needed
  // next.
  if (scene->skeleton) cache_.trim(scene->skeleton->rig->materials);
  return *tier.target;
}

Renderer::Tier& Renderer::tier_for(const Quality& quality) {
  const auto found = std::ranges::find(tiers_, quality, &Tier::quality);
  if (found != tiers_.end()) return *found;
  tiers_.push_back({.quality = quality, .shadows = Shadows(quality)});
  return tiers_.back();
}

void Renderer::upload(const PosedScene& scene, const OrbitCamera& camera, const Passes& passes) {
  gl::fill(GL_UNIFORM_BUFFER, frame_uniforms_, std::array{frame_uniforms(scene, camera)},
           GL_STREAM_DRAW);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, frame_uniforms_.id());
  gl::fill(GL_ARRAY_BUFFER, instances_, passes.instances, GL_STREAM_DRAW);
  if (!passes.deformations.empty()) {
    deformations_.assign(gl::Unit::kDeformations, GL_RGBA32F, passes.deformations, GL_STREAM_DRAW);
  }
}

void Renderer::draw_picture(const PosedScene& scene, const OrbitCamera& camera,
                            const Passes& passes, const Tier& tier) {
  const Display& display = scene.display;
  const Quality& quality = tier.quality;
  const std::string shading =
      display.normals
          ? "#define NORMALS\n"
          : define_if(display.shadows, fmt::format("SHADOW_TAPS {}", quality.shadow_taps));
  const Detail detail = quality.coarse_textures ? Detail::kCoarse : Detail::kFull;
  // The taps lie about one and a half texels apart.
  const double shadow_blur = (0.5 + std::sqrt(quality.shadow_taps)) / quality.shadow_map_size;

  gl::set_enabled(GL_POLYGON_OFFSET_FILL, display.wireframe);
  glPolygonOffset(1, 1);
  draw_pass(passes.opaque, shading, detail, shadow_blur);
  glDisable(GL_POLYGON_OFFSET_FILL);

  glDepthMask(GL_FALSE);
  draw_backdrop(display);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  markers_.draw(scene, camera, tier.target->size());
  draw_pass(passes.blended, shading, detail, shadow_blur);
  if (display.wireframe) {
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw_pass(passes.opaque, "#define EDGES\n", Detail::kOutline);
    draw_pass(passes.blended, "#define EDGES\n", Detail::kOutline);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  }
  glDepthMask(GL_TRUE);

  if (!passes.on_top.empty()) {
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_pass(passes.on_top, "", detail);
  }
}

void Renderer::draw_backdrop(const Display& display) {
  backdrop_programs_.use(define_if(display.grid, "GRID") + define_if(display.shadows, "SHADOWS"));
  glDisable(GL_CULL_FACE);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::draw_pass(const std::vector<Draw>& pass, const std::string& defines, Detail detail,
                         double shadow_blur) {
  for (const Draw& draw : pass) {
    const Batch& batch = *draw.batch;
    const Material& material = *batch.material;
    const Primitive& triangles = *batch.surface->triangles;
    const Program& program =
        surface_programs_.use(defines + define_if(!batch.deformation.empty(), "DEFORMED") +
                              bind_material(material, triangles, detail, cache_));
    program.set("shadow_blur", shadow_blur);
    program.set("handedness", batch.mirrored ? -1.0 : 1.0);
    set_material_uniforms(program, material);
    if (!batch.deformation.empty()) apply_deformation(program, draw);
    gl::set_enabled(GL_CULL_FACE, material.cull_back_faces);
    glFrontFace(batch.mirrored ? GL_CW : GL_CCW);
    cache_.surface(batch.surface)
        .draw(instances_, draw.first_instance, draw.instance_count, draw.relative_error,
              is_textured(material, triangles));
  }
  unbind_material_samplers();
}

bool is_software_renderer() {
  const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  constexpr std::array<std::string_view, 3> kSoftware{"llvmpipe", "softpipe", "SwiftShader"};
  return std::ranges::any_of(
      kSoftware, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

}  // namespace rigcast::viewer
