#pragma once

#include <Eigen/Geometry>

#include "viewer/render/handle.h"
#include "viewer/render/picture.h"

namespace rigcast::viewer {

// A part of a picture, which runs from (0, 0) at the top left to (1, 1).
using Region = Eigen::AlignedBox2f;
inline Region whole_picture() { return {Eigen::Vector2f::Zero(), Eigen::Vector2f::Ones()}; }

// An sRGB picture with depth. Windows and screenshots are both drawn through one, so they look the
// same whatever the window system offers.
class RenderTarget {
 public:
  // In a window it is stretched to `shown_size`. Throws Error if the driver cannot make it.
  RenderTarget(PixelSize size, int samples, PixelSize shown_size);

  [[nodiscard]] PixelSize size() const { return size_; }
  [[nodiscard]] PixelSize shown_size() const { return shown_size_; }

  // Clears the depths. Pixels outside `wanted` may be left as they were.
  void begin(const Region& wanted) const;
  // Averages the samples. What follows shows the picture as it is at this point.
  void finish() const;

  // Leaves the window's framebuffer bound.
  void copy_to_window(const Region& region) const;
  [[nodiscard]] Picture read() const;

 private:
  void blit(GLuint from, GLuint to, PixelSize to_size) const;

  PixelSize size_;
  PixelSize shown_size_;
  int samples_;
  gl::Renderbuffer color_;
  gl::Renderbuffer depth_;
  gl::Renderbuffer resolved_color_;
  gl::Framebuffer drawn_;
  gl::Framebuffer resolved_;
};

}  // namespace rigcast::viewer
