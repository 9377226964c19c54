#pragma once

#include <Eigen/Geometry>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace rigcast {

// Something that a client shows beside a rig, ready to draw. It is no part of the rig.
struct Marker {
  enum class Kind { kPoints, kSegments, kLabel };
  using Color = std::array<std::uint8_t, 4>;  // sRGB and opacity.
  struct Vertex {
    Eigen::Vector3f position;
    Color color;
  };

  Kind kind = Kind::kPoints;
  std::string node;              // In whose coordinates it lies. Empty is the world.
  std::vector<Vertex> vertices;  // A segment takes two, and a label has one.
  double point_diameter = 0;
  std::string text;
  Eigen::AlignedBox3d bounds;  // Of the vertices.
};

// Each is immutable and shared, so a list is cheap to copy and compares by identity.
using MarkerPtrs = std::vector<std::shared_ptr<const Marker>>;

}  // namespace rigcast
