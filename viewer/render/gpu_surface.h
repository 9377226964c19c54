#pragma once

#include <Eigen/Core>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "common/model/mesh.h"
#include "viewer/render/handle.h"

namespace rigcast::viewer {

// What shaders/surface.vert reads for each instance.
struct GpuInstance {
  Eigen::Matrix<float, 3, 4, Eigen::RowMajor | Eigen::DontAlign> render_from_surface;
  Eigen::Matrix3f normal_matrix;
  Eigen::Matrix<float, 4, 1, Eigen::DontAlign> tint;
};

// A primitive in the GPU's memory. The primitive must outlive it.
class GpuSurface {
 public:
  explicit GpuSurface(const Primitive& triangles);

  // Draws a run of the GpuInstance array in `instances`, with triangles that may stray by
  // `relative_error` of the surface's size. Coarser sets are made when first needed, and kept.
  void draw(const gl::Buffer& instances, int first, int count, double relative_error,
            bool textured);

 private:
  struct Level {
    gl::Buffer indices;
    GLsizei index_count = 0;
  };

  const Level& level_for(double relative_error, bool textured);
  void add_attribute(GLuint location, int width, const std::vector<float>& values);

  gl::VertexArray vertex_array_;
  std::vector<gl::Buffer> buffers_;
  std::optional<gl::BufferTexture> skin_weights_;
  std::optional<gl::BufferTexture> morph_offsets_;
  const Primitive* triangles_;
  std::map<std::pair<double, bool>, Level> levels_;  // By error, and whether seams are kept.
};

}  // namespace rigcast::viewer
