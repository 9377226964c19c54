#include "viewer/render/gpu_surface.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "viewer/render/coarse_mesh.h"

namespace rigcast::viewer {
namespace {

// As in shaders/surface.vert.
constexpr GLuint kPositionLocation = 0;
constexpr GLuint kNormalLocation = 1;
constexpr GLuint kUvLocation = 2;
constexpr GLuint kColorLocation = 3;
constexpr GLuint kFirstInstanceLocation = 4;
constexpr GLuint kTangentLocation = 11;
constexpr GLuint kMoreUvsLocation = 12;
constexpr std::array<int, 7> kInstanceWidths{4, 4, 4, 3, 3, 3, 4};
static_assert(sizeof(GpuInstance) == 25 * sizeof(float));

std::vector<float> skin_texels(const Primitive& triangles) {
  std::vector<float> texels;
  texels.reserve(2 * triangles.skin_joints.size());
  for (std::size_t i = 0; i < triangles.skin_joints.size(); ++i) {
    texels.push_back(static_cast<float>(triangles.skin_joints[i]));
    texels.push_back(triangles.skin_weights[i]);
  }
  return texels;
}

std::vector<float> morph_texels(const Primitive& triangles) {
  std::vector<float> texels(8 * triangles.vertex_count() * triangles.morph_targets.size());
  auto block = texels.begin();
  for (const MorphTarget& target : triangles.morph_targets) {
    for (std::size_t i = 0; i < target.positions.size(); ++i) {
      block[i / 3 * 8 + i % 3] = target.positions[i];
    }
    for (std::size_t i = 0; i < target.normals.size(); ++i) {
      block[i / 3 * 8 + i % 3 + 4] = target.normals[i];
    }
    block += 8 * triangles.vertex_count();
  }
  return texels;
}

}  // namespace

GpuSurface::GpuSurface(const Primitive& triangles) : triangles_(&triangles) {
  glBindVertexArray(vertex_array_.id());
  add_attribute(kPositionLocation, 3, triangles.positions);
  add_attribute(kNormalLocation, 3, triangles.normals);
  add_attribute(kUvLocation, 2, triangles.uvs);
  add_attribute(kColorLocation, 4, triangles.colors);
  add_attribute(kTangentLocation, 4, triangles.tangents);
  for (GLuint i = 0; i < triangles.more_uvs.size(); ++i) {
    add_attribute(kMoreUvsLocation + i, 2, triangles.more_uvs[i]);
  }
  for (GLuint i = 0; i < kInstanceWidths.size(); ++i) {
    glEnableVertexAttribArray(kFirstInstanceLocation + i);
    glVertexAttribDivisor(kFirstInstanceLocation + i, 1);
  }

  if (!triangles.skin_joints.empty()) {
    skin_weights_.emplace().assign(gl::Unit::kSkinWeights, GL_RG32F, skin_texels(triangles),
                                   GL_STATIC_DRAW);
  }
  if (!triangles.morph_targets.empty()) {
    morph_offsets_.emplace().assign(gl::Unit::kMorphOffsets, GL_RGBA32F, morph_texels(triangles),
                                    GL_STATIC_DRAW);
  }
}

void GpuSurface::draw(const gl::Buffer& instances, int first, int count, double relative_error,
                      bool textured) {
  glBindVertexArray(vertex_array_.id());
  const Level& level = level_for(relative_error, textured);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, level.indices.id());
  glVertexAttrib4f(kColorLocation, 1, 1, 1, 1);  // For a primitive without colours.
  if (skin_weights_) gl::bind(gl::Unit::kSkinWeights, GL_TEXTURE_BUFFER, skin_weights_->texture);
  if (morph_offsets_) gl::bind(gl::Unit::kMorphOffsets, GL_TEXTURE_BUFFER, morph_offsets_->texture);

  // OpenGL 3.3 has no base instance, so the attributes are pointed at the first one.
  glBindBuffer(GL_ARRAY_BUFFER, instances.id());
  std::size_t offset = first * sizeof(GpuInstance);
  for (GLuint i = 0; i < kInstanceWidths.size(); ++i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* pointer = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(kFirstInstanceLocation + i, kInstanceWidths[i], GL_FLOAT, GL_FALSE,
                          sizeof(GpuInstance), pointer);
    offset += kInstanceWidths[i] * sizeof(float);
  }
  glDrawElementsInstanced(GL_TRIANGLES, level.index_count, GL_UNSIGNED_INT, nullptr, count);
}

const GpuSurface::Level& GpuSurface::level_for(double relative_error, bool textured) {
  // Errors go down to a power of two, so that a zoom needs few levels.
  constexpr double kLeastError = 1.0 / 2048;
  constexpr double kMostError = 1.0 / 8;
  const bool coarse = relative_error >= kLeastError;
  const double error = coarse ? std::exp2(std::ilogb(std::min(relative_error, kMostError))) : 0;
  // Vertices in one place may differ in more than their normals.
  const bool keep_seams = coarse && (textured || !triangles_->colors.empty() ||
                                     triangles_->influences > 0 || morph_offsets_);
  const auto [entry, added] = levels_.try_emplace({error, keep_seams});
  Level& level = entry->second;
  if (added) {
    const std::vector<std::uint32_t> indices =
        coarse ? coarse_indices(*triangles_, error, keep_seams) : triangles_->indices;
    gl::fill(GL_ELEMENT_ARRAY_BUFFER, level.indices, indices, GL_STATIC_DRAW);
    level.index_count = static_cast<GLsizei>(indices.size());
  }
  return level;
}

void GpuSurface::add_attribute(GLuint location, int width, const std::vector<float>& values) {
  if (values.empty()) return;
  gl::fill(GL_ARRAY_BUFFER, buffers_.emplace_back(), values, GL_STATIC_DRAW);
  glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

}  // namespace rigcast::viewer
