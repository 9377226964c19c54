#pragma once

#include <Eigen/Core>
#include <functional>
#include <optional>
#include <string>

#include "common/model/shape.h"

namespace rigcast {

// Triangles that many shapes can share, and how one of them is made from those.
struct StockShape {
  std::string key;  // Equal keys make equal triangles.
  std::function<Primitive()> make;
  Eigen::Vector3d scale;  // Takes the triangles to the shape's coordinates.
};

// Nothing for a plane or a mesh. `rig_size` is in the shape's own units: round shapes that are
// small beside it get fewer sides.
std::optional<StockShape> stock_shape(const Geometry& geometry, double rig_size);

}  // namespace rigcast
