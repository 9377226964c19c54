#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/formats/fbx/job.h"

namespace rigcast::formats::fbx {

// The faces of a geometry. A corner is one face's use of one control point.
struct Polygons {
  std::vector<double> points;          // x y z for each control point.
  std::vector<std::uint32_t> corners;  // The control point of each, face after face.
  std::vector<std::uint32_t> starts;   // The first corner of each face, then the number of corners.

  [[nodiscard]] std::size_t point_count() const { return points.size() / 3; }
  [[nodiscard]] std::size_t face_count() const { return starts.size() - 1; }
};

Polygons read_polygons(const Record& geometry, Job& job);

// Three corners for each triangle of a face, which may be concave.
std::vector<std::uint32_t> triangulate(const Polygons& polygons, std::size_t face, Job& job);

// The names within a kind of layer element, and how many numbers each of its entries has.
struct LayerLayout {
  std::string_view values;
  std::string_view indices;  // Empty if it is never indexed.
  std::size_t width;
};

// An entry for each corner, however the element maps them. Empty if it does not fit the polygons.
std::vector<float> read_layer_element(const Record& element, const LayerLayout& layout,
                                      const Polygons& polygons, Job& job);

}  // namespace rigcast::formats::fbx
