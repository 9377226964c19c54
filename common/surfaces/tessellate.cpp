#include "common/surfaces/tessellate.h"

#include <Eigen/Geometry>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "common/surfaces/normals.h"

namespace rigcast {
namespace {

using Eigen::Vector3d;

void add_vertex(Primitive& mesh, const Vector3d& position, const Vector3d& normal, double u,
                double v) {
  for (const double x : position) mesh.positions.push_back(static_cast<float>(x));
  for (const double x : normal) mesh.normals.push_back(static_cast<float>(x));
  mesh.uvs.insert(mesh.uvs.end(), {static_cast<float>(u), static_cast<float>(v)});
}

// A square that faces right x up, with the whole texture upright on it.
void add_square(Primitive& mesh, const Vector3d& center, const Vector3d& right,
                const Vector3d& up) {
  const auto first = static_cast<std::uint32_t>(mesh.vertex_count());
  for (const double v : {1.0, 0.0}) {
    for (const double u : {0.0, 1.0}) {
      add_vertex(mesh, center + (u - 0.5) * right + (0.5 - v) * up, right.cross(up).normalized(), u,
                 v);
    }
  }
  for (const std::uint32_t i : {0, 1, 3, 0, 3, 2}) mesh.indices.push_back(first + i);
}

// A unit disc at height z, facing +z or, if `facing` is -1, -z.
void add_disc(Primitive& mesh, double z, int facing, int segments) {
  const auto center = static_cast<std::uint32_t>(mesh.vertex_count());
  const Vector3d normal(0, 0, facing);
  add_vertex(mesh, {0, 0, z}, normal, 0.5, 0.5);
  for (int i = 0; i < segments; ++i) {
    const double angle = 2 * std::numbers::pi * i / segments;
    add_vertex(mesh, {std::cos(angle), facing * std::sin(angle), z}, normal,
               0.5 + 0.5 * std::cos(angle), 0.5 - 0.5 * std::sin(angle));
    mesh.indices.insert(mesh.indices.end(),
                        {center, center + 1 + i, center + 1 + (i + 1) % segments});
  }
}

struct Ring {
  double radius;
  double z;
  double normal_elevation_rad;
  double v;
};

// The surface swept by rings given from the top down.
Primitive lathe(const std::vector<Ring>& rings, int segments) {
  Primitive mesh;
  for (const Ring& ring : rings) {
    for (int i = 0; i <= segments; ++i) {
      const double angle = 2 * std::numbers::pi * (i % segments) / segments;
      const Vector3d outward(std::cos(angle), std::sin(angle), 0);
      add_vertex(mesh, ring.radius * outward + ring.z * Vector3d::UnitZ(),
                 std::cos(ring.normal_elevation_rad) * outward +
                     std::sin(ring.normal_elevation_rad) * Vector3d::UnitZ(),
                 static_cast<double>(i) / segments, ring.v);
    }
  }
  for (std::uint32_t ring = 0; ring + 1 < rings.size(); ++ring) {
    for (int i = 0; i < segments; ++i) {
      const std::uint32_t above = ring * (segments + 1) + i;
      const std::uint32_t below = above + segments + 1;
      if (rings[ring + 1].radius > 0) {
        mesh.indices.insert(mesh.indices.end(), {above, below, below + 1});
      }
      if (rings[ring].radius > 0) {
        mesh.indices.insert(mesh.indices.end(), {above, below + 1, above + 1});
      }
    }
  }
  return mesh;
}

}  // namespace

Primitive unit_box() {
  Primitive mesh;
  for (const double sign : {1.0, -1.0}) {
    const Vector3d x = sign * Vector3d::UnitX();
    const Vector3d y = sign * Vector3d::UnitY();
    add_square(mesh, x / 2, y, Vector3d::UnitZ());
    add_square(mesh, y / 2, -x, Vector3d::UnitZ());
    add_square(mesh, sign * Vector3d::UnitZ() / 2, Vector3d::UnitX(), y);
  }
  return mesh;
}

Primitive unit_cylinder(int segments) {
  Primitive mesh = lathe({{1, 0.5, 0, 0}, {1, -0.5, 0, 1}}, segments);
  add_disc(mesh, 0.5, 1, segments);
  add_disc(mesh, -0.5, -1, segments);
  return mesh;
}

Primitive unit_cone(int segments) {
  // With a single band the shading would show a streak for each triangle.
  std::vector<Ring> rings;
  for (const double v : {0.0, 0.04, 0.2, 1.0}) {
    rings.push_back({v, 0.5 - v, std::numbers::pi / 4, v});
  }
  Primitive mesh = lathe(rings, segments);
  add_disc(mesh, -0.5, -1, segments);
  return mesh;
}

Primitive unit_circle(int segments) {
  Primitive mesh;
  add_disc(mesh, 0, 1, segments);
  return mesh;
}

Primitive unit_rectangle() {
  Primitive mesh;
  add_square(mesh, Vector3d::Zero(), Vector3d::UnitX(), Vector3d::UnitY());
  return mesh;
}

Primitive capsule(double radius, double length, int segments) {
  const int quarter = segments / 4;
  const double meridian = std::numbers::pi * radius + length;
  std::vector<Ring> rings;
  const auto add_ring = [&](int step, double cap_z) {
    const double latitude = std::numbers::pi / 2 * step / quarter;
    const bool pole = std::abs(step) == quarter;
    rings.push_back({pole ? 0 : radius * std::cos(latitude), cap_z + radius * std::sin(latitude),
                     latitude, meridian > 0 ? 0.5 - (cap_z + radius * latitude) / meridian : 0});
  };
  for (int step = quarter; step >= 0; --step) add_ring(step, length / 2);
  for (int step = length > 0 ? 0 : -1; step >= -quarter; --step) add_ring(step, -length / 2);
  return lathe(rings, segments);
}

Primitive plane_patch(double half_width) {
  Primitive mesh;
  add_square(mesh, Vector3d::Zero(), 2 * half_width * Vector3d::UnitX(),
             2 * half_width * Vector3d::UnitY());
  for (float& coordinate : mesh.uvs) coordinate = (2 * coordinate - 1) * half_width;
  return mesh;
}

Primitive unit_bone() {
  // Every edge of the unit bone is a crease, so this gives it flat faces.
  return with_smooth_normals(lathe({{0, 1, 0, 0}, {1, 0.2, 0, 0.8}, {0, 0, 0, 1}}, 4));
}

}  // namespace rigcast
