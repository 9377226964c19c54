#include "viewer/render/shadows.h"

#include <algorithm>
#include <array>

#include "viewer/render/frame_uniforms.h"

namespace rigcast::viewer {
namespace {

void allocate_square(GLint internal_format, GLenum format, int side, float border) {
  glTexImage2D(GL_TEXTURE_2D, 0, internal_format, side, side, 0, format, GL_FLOAT, nullptr);
  const std::array<float, 4> border_color{border, border, border, border};
  glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, border_color.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

// Whether look-ups give the filtered result of a comparison, or one texel's depth.
void set_comparing(const gl::Texture& depths, bool comparing) {
  gl::bind(gl::Unit::kShadowMap, GL_TEXTURE_2D, depths);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE,
                  comparing ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, comparing ? GL_LINEAR : GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, comparing ? GL_LINEAR : GL_NEAREST);
}

}  // namespace

Shadows::Shadows(const Quality& quality) : quality_(quality) {
  gl::bind(gl::Unit::kShadowMap, GL_TEXTURE_2D, depths_);
  allocate_square(GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, quality.shadow_map_size, 1);
  glBindFramebuffer(GL_FRAMEBUFFER, depths_target_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths_.id(), 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);

  gl::bind(gl::Unit::kGroundShadow, GL_TEXTURE_2D, ground_);
  allocate_square(GL_R8, GL_RED, quality.ground_shadow_size, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, ground_target_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, ground_.id(), 0);
}

void Shadows::update(const std::function<void()>& draw_casters, ProgramVariants& blur,
                     const gl::VertexArray& no_vertices) const {
  glBindFramebuffer(GL_FRAMEBUFFER, depths_target_.id());
  glViewport(0, 0, quality_.shadow_map_size, quality_.shadow_map_size);
  glClear(GL_DEPTH_BUFFER_BIT);
  draw_casters();

  glBindFramebuffer(GL_FRAMEBUFFER, ground_target_.id());
  glViewport(0, 0, quality_.ground_shadow_size, quality_.ground_shadow_size);
  set_comparing(depths_, false);
  const Program& program = blur.use();
  program.set("taps", quality_.ground_shadow_taps);
  program.set("least_blur", std::max(0.014, 2.5 / quality_.ground_shadow_size));
  program.set("most_blur", 0.75 * kShadowMargin);
  glDisable(GL_CULL_FACE);
  glBindVertexArray(no_vertices.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Shadows::bind() const {
  set_comparing(depths_, true);
  gl::bind(gl::Unit::kGroundShadow, GL_TEXTURE_2D, ground_);
}

}  // namespace rigcast::viewer
