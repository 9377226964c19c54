#include "viewer/render/render_target.h"

#include <algorithm>

#include "common/base/error.h"

namespace rigcast::viewer {
namespace {

void allocate(const gl::Renderbuffer& buffer, GLenum format, PixelSize size, int samples) {
  glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
}

void attach(const gl::Framebuffer& framebuffer, GLenum attachment, const gl::Renderbuffer& buffer,
            PixelSize size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    fail(ErrorCode::kResourceExhausted, "OpenGL cannot draw a picture of {}x{}; try a smaller one",
         size.width, size.height);
  }
}

void confine_to(const Region& region, PixelSize size, int margin_pixels) {
  const Eigen::Array2f scale(size.width, size.height);
  const Eigen::Array2i low = (scale * region.min().array()).round().cast<int>() - margin_pixels;
  const Eigen::Array2i high = (scale * region.max().array()).round().cast<int>() + margin_pixels;
  const Eigen::Array2i sides = (high - low).max(0);
  glEnable(GL_SCISSOR_TEST);
  glScissor(low.x(), size.height - high.y(), sides.x(), sides.y());
}

}  // namespace

RenderTarget::RenderTarget(PixelSize size, int samples, PixelSize shown_size)
    : size_(size), shown_size_(shown_size), samples_(samples) {
  allocate(color_, GL_SRGB8_ALPHA8, size, samples);
  allocate(depth_, GL_DEPTH_COMPONENT24, size, samples);
  attach(drawn_, GL_COLOR_ATTACHMENT0, color_, size);
  attach(drawn_, GL_DEPTH_ATTACHMENT, depth_, size);
  if (samples > 0) allocate(resolved_color_, GL_SRGB8_ALPHA8, size, 0);
  attach(resolved_, GL_COLOR_ATTACHMENT0, samples > 0 ? resolved_color_ : color_, size);
}

void RenderTarget::begin(const Region& wanted) const {
  glBindFramebuffer(GL_FRAMEBUFFER, drawn_.id());
  glViewport(0, 0, size_.width, size_.height);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glClear(GL_DEPTH_BUFFER_BIT);
  // Stretching reads a pixel's neighbours.
  confine_to(wanted, size_, 2);
}

void RenderTarget::finish() const {
  if (samples_ > 0) blit(drawn_.id(), resolved_.id(), size_);
  glDisable(GL_SCISSOR_TEST);
  // From here on the bytes are copied as they are.
  glDisable(GL_FRAMEBUFFER_SRGB);
}

void RenderTarget::copy_to_window(const Region& region) const {
  confine_to(region, shown_size_, 0);
  blit(resolved_.id(), 0, shown_size_);
  glDisable(GL_SCISSOR_TEST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

Picture RenderTarget::read() const {
  const int row_bytes = 4 * size_.width;
  Picture picture{size_, {}};
  picture.rgba.resize(row_bytes * size_.height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.id());
  glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
  // OpenGL gives the bottom row first.
  const auto row = [&](int y) { return picture.rgba.begin() + y * row_bytes; };
  for (int y = 0; y < size_.height / 2; ++y) {
    std::swap_ranges(row(y), row(y + 1), row(size_.height - 1 - y));
  }
  return picture;
}

void RenderTarget::blit(GLuint from, GLuint to, PixelSize to_size) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, to_size.width, to_size.height,
                    GL_COLOR_BUFFER_BIT, to_size == size_ ? GL_NEAREST : GL_LINEAR);
}

}  // namespace rigcast::viewer
