#include "common/formats/fbx/surface/polygons.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/base/error.h"
#include "common/formats/reading/polygon.h"
#include "common/model/limits.h"
#include "common/model/validate.h"

namespace rigcast::formats::fbx {
namespace {

// What a layer element has one entry for.
enum class Mapping { kCorner, kPoint, kFace, kWhole };

std::optional<Mapping> mapping_named(std::string_view name) {
  if (name == "ByPolygonVertex") return Mapping::kCorner;
  if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") return Mapping::kPoint;
  if (name == "ByPolygon") return Mapping::kFace;
  if (name == "AllSame") return Mapping::kWhole;
  return std::nullopt;
}

}  // namespace

Polygons read_polygons(const Record& geometry, Job& job) {
  Polygons polygons{.points = job.numbers(geometry["Vertices"]), .starts = {0}};
  if (polygons.points.size() % 3 != 0) refuse("its Vertices do not come in threes");
  require_finite(polygons.points, "Vertices");
  const std::vector<double> indices = job.numbers(geometry["PolygonVertexIndex"]);
  polygons.corners.reserve(indices.size());
  for (const double index : indices) {
    // The last corner of each face is written as -1 - point.
    const double point = index < 0 ? -1 - index : index;
    if (!(point >= 0 && point < static_cast<double>(polygons.point_count()))) {
      refuse("a face refers to vertex {}, but there are {}", point, polygons.point_count());
    }
    polygons.corners.push_back(static_cast<std::uint32_t>(point));
    if (index < 0 || polygons.corners.size() == indices.size()) {
      polygons.starts.push_back(polygons.corners.size());
    }
  }
  return polygons;
}

std::vector<std::uint32_t> triangulate(const Polygons& polygons, std::size_t face, Job& job) {
  const std::uint32_t first = polygons.starts[face];
  const std::size_t count = polygons.starts[face + 1] - first;
  if (count < 3) return {};
  job.spend(count * count / 64);
  std::vector<Eigen::Vector3f> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = Eigen::Vector3d(&polygons.points[3 * polygons.corners[first + i]]).cast<float>();
  }
  const std::vector<std::size_t> places = triangulate_polygon(points);
  std::vector<std::uint32_t> corners(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) corners[i] = first + places[i];
  return corners;
}

std::vector<float> read_layer_element(const Record& element, const LayerLayout& layout,
                                      const Polygons& polygons, Job& job) {
  job.spend(element.children.size() + layout.width * polygons.corners.size());
  const std::optional<Mapping> mapping = mapping_named(element["MappingInformationType"].text());
  if (!mapping) return {};
  const std::vector<double> values = job.numbers(element[layout.values]);
  const std::size_t entries = values.size() / layout.width;
  const bool is_indexed = element["ReferenceInformationType"].text().starts_with("Index") &&
                          !layout.indices.empty() && element[layout.indices].exists();
  const std::vector<double> indices =
      is_indexed ? job.numbers(element[layout.indices]) : std::vector<double>();

  std::vector<float> by_corner(layout.width * polygons.corners.size());
  std::size_t face = 0;
  for (std::size_t corner = 0; corner < polygons.corners.size(); ++corner) {
    if (corner == polygons.starts[face + 1]) ++face;
    const std::array<std::size_t, 4> places{corner, polygons.corners[corner], face, 0};
    const std::size_t place = places[static_cast<int>(*mapping)];
    if (place >= (is_indexed ? indices.size() : entries)) return {};
    const double entry = is_indexed ? indices[place] : static_cast<double>(place);
    if (entry < 0) continue;  // The corner has none.
    if (!(entry < static_cast<double>(entries))) return {};
    for (std::size_t i = 0; i < layout.width; ++i) {
      const double value = values[static_cast<std::size_t>(entry) * layout.width + i];
      by_corner[corner * layout.width + i] =
          std::abs(value) <= kMaxMagnitude ? static_cast<float>(value) : 0;
    }
  }
  return by_corner;
}

}  // namespace rigcast::formats::fbx
