#include "render/gpu_surface.h"

#include <array>
#include <cstddef>

namespace rigcast::viewer {
namespace {

// As in shaders/surface.vert.
constexpr GLuint kPositionLocation = 0;
constexpr GLuint kNormalLocation = 1;
constexpr GLuint kUvLocation = 2;
constexpr GLuint kColorLocation = 3;
constexpr GLuint kFirstInstanceLocation = 4;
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

GpuSurface::GpuSurface(const Primitive& triangles)
    : index_count_(static_cast<GLsizei>(triangles.indices.size())) {
  glBindVertexArray(vertex_array_.id());
  add_attribute(kPositionLocation, 3, triangles.positions);
  add_attribute(kNormalLocation, 3, triangles.normals);
  add_attribute(kUvLocation, 2, triangles.uvs);
  add_attribute(kColorLocation, 4, triangles.colors);
  for (GLuint i = 0; i < kInstanceWidths.size(); ++i) {
    glEnableVertexAttribArray(kFirstInstanceLocation + i);
    glVertexAttribDivisor(kFirstInstanceLocation + i, 1);
  }
  gl::fill(GL_ELEMENT_ARRAY_BUFFER, buffers_.emplace_back(), triangles.indices, GL_STATIC_DRAW);

  if (!triangles.skin_joints.empty()) {
    skin_weights_.emplace().assign(gl::Unit::kSkinWeights, GL_RG32F, skin_texels(triangles),
                                   GL_STATIC_DRAW);
  }
  if (!triangles.morph_targets.empty()) {
    morph_offsets_.emplace().assign(gl::Unit::kMorphOffsets, GL_RGBA32F, morph_texels(triangles),
                                    GL_STATIC_DRAW);
  }
}

void GpuSurface::draw(const gl::Buffer& instances, int first, int count) const {
  glBindVertexArray(vertex_array_.id());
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
  glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, count);
}

void GpuSurface::add_attribute(GLuint location, int width, const std::vector<float>& values) {
  if (values.empty()) return;
  gl::fill(GL_ARRAY_BUFFER, buffers_.emplace_back(), values, GL_STATIC_DRAW);
  glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

}  // namespace rigcast::viewer
