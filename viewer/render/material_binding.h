#pragma once

#include <string>

#include "common/model/material.h"
#include "common/model/mesh.h"
#include "viewer/render/gpu_cache.h"
#include "viewer/render/program.h"

// Hands a material to the surface shaders.
namespace rigcast::viewer {

// How much of a material a pass needs.
enum class Detail {
  kOutline,  // Only where it has holes, as for shadows and edges.
  kCoarse,   // All of it, but with fewer texels read for each pixel.
  kFull,
};

// Binds the textures that the pass needs, and returns the `#define` lines of the shaders' variant.
std::string bind_material(const Material& material, const Primitive& triangles, Detail detail,
                          GpuCache& cache);

// The program must be in use.
void set_material_uniforms(const Program& program, const Material& material);

// Ends a pass. Whatever draws next, such as the panels, expects its textures' own filters.
void unbind_material_samplers();

// Whether the material has a texture that these triangles have the coordinates to show.
bool is_textured(const Material& material, const Primitive& triangles);

}  // namespace rigcast::viewer
