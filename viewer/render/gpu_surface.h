#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "model/mesh.h"
#include "render/handle.h"

namespace rigcast::viewer {

// What shaders/surface.vert reads for each instance.
struct GpuInstance {
  Eigen::Matrix<float, 3, 4, Eigen::RowMajor | Eigen::DontAlign> render_from_surface;
  Eigen::Matrix3f normal_matrix;
  Eigen::Matrix<float, 4, 1, Eigen::DontAlign> tint;
};

// A primitive in the GPU's memory.
class GpuSurface {
 public:
  explicit GpuSurface(const Primitive& triangles);

  // Draws a run of the GpuInstance array in `instances`.
  void draw(const gl::Buffer& instances, int first, int count) const;

 private:
  void add_attribute(GLuint location, int width, const std::vector<float>& values);

  gl::VertexArray vertex_array_;
  std::vector<gl::Buffer> buffers_;
  std::optional<gl::BufferTexture> skin_weights_;
  std::optional<gl::BufferTexture> morph_offsets_;
  GLsizei index_count_;
};

}  // namespace rigcast::viewer
