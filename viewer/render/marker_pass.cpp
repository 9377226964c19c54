#include "viewer/render/marker_pass.h"

#include <algorithm>
#include <cstddef>

#include "viewer/render/frame_uniforms.h"

namespace rigcast::viewer {

// A segment is an instance that reads two vertices, since core OpenGL has no wide lines.
MarkerPass::Uploaded::Uploaded(const Marker& marker) {
  const bool segments = marker.kind == Marker::Kind::kSegments;
  const auto attribute = [&](GLuint location, GLint count, GLenum type, std::size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const void* place = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(location, count, type, GL_TRUE,
                          (segments ? 2 : 1) * sizeof(Marker::Vertex), place);
    glVertexAttribDivisor(location, segments ? 1 : 0);
  };
  glBindVertexArray(layout.id());
  gl::fill(GL_ARRAY_BUFFER, vertices, marker.vertices, GL_STATIC_DRAW);
  attribute(0, 3, GL_FLOAT, 0);
  attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(Eigen::Vector3f));
  if (segments) attribute(2, 3, GL_FLOAT, sizeof(Marker::Vertex));
}

void MarkerPass::draw(const PosedScene& scene, const OrbitCamera& camera, PixelSize size) {
  std::erase_if(uploaded_, [&](const auto& entry) {
    return std::ranges::find(scene.markers, entry.first, &PlacedMarker::marker) ==
           scene.markers.end();
  });
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDisable(GL_CULL_FACE);
  for (const auto& [marker, world_from_marker] : scene.markers) {
    if (marker->kind == Marker::Kind::kLabel) continue;
    const bool segments = marker->kind == Marker::Kind::kSegments;
    const Eigen::Affine3d render_from_marker =
        render_from_world(scene.ground, camera) * world_from_marker;
    const Program& program = programs_.use(define_if(segments, "SEGMENTS"));
    program.set("render_from_marker", render_from_marker.matrix());
    program.set("picture", Eigen::Vector4d(size.width, size.height, 0, 0));
    program.set("diameter", marker->point_diameter * render_from_marker.linear().col(0).norm());
    glBindVertexArray(uploaded_.try_emplace(marker, *marker).first->second.layout.id());
    // A translucent marker hides nothing that is drawn after it, its own points included.
    glDepthMask(marker->vertices.front().color[3] == 255 ? GL_TRUE : GL_FALSE);
    const auto count = static_cast<GLsizei>(marker->vertices.size());
    if (segments) {
      glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count / 2);
    } else {
      glDrawArrays(GL_POINTS, 0, count);
    }
  }
  glDepthMask(GL_FALSE);
}

}  // namespace rigcast::viewer
