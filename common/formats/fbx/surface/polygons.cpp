#include "common/formats/fbx/surface/polygons.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "common/base/error.h"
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

// Ear clipping, on a face that need not be flat.
class EarClipper {
 public:
  EarClipper(const Polygons& polygons, std::size_t face, Job& job)
      : polygons_(polygons), job_(job), ring_(polygons.starts[face + 1] - polygons.starts[face]) {
    std::iota(ring_.begin(), ring_.end(), polygons.starts[face]);
    for (std::size_t i = 1; i + 1 < ring_.size(); ++i) {
      normal_ += (point(i) - point(0)).cross(point(i + 1) - point(0));
    }
  }

  std::vector<std::uint32_t> triangles() && {
    std::vector<std::uint32_t> corners;
    std::size_t misses = is_convex() ? ring_.size() : 0;
    for (std::size_t tip = 1; ring_.size() > 3 && misses < ring_.size(); tip %= ring_.size()) {
      if (is_ear(tip)) {
        corners.insert(corners.end(),
                       {corner(tip + ring_.size() - 1), corner(tip), corner(tip + 1)});
        ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(tip));
        misses = 0;
      } else {
        ++tip;
        ++misses;
      }
    }
    // What is left is convex, or crosses itself and has no right answer.
    for (std::size_t i = 1; i + 1 < ring_.size(); ++i) {
      corners.insert(corners.end(), {ring_[0], ring_[i], ring_[i + 1]});
    }
    return corners;
  }

 private:
  [[nodiscard]] std::uint32_t corner(std::size_t i) const { return ring_[i % ring_.size()]; }
  [[nodiscard]] Eigen::Vector3d point(std::size_t i) const {
    return Eigen::Vector3d(&polygons_.points[3 * polygons_.corners[corner(i)]]);
  }
  // Positive if c is to the left of the line from a to b, seen from the front.
  [[nodiscard]] double side(const Eigen::Vector3d& a, const Eigen::Vector3d& b,
                            const Eigen::Vector3d& c) const {
    return (b - a).cross(c - a).dot(normal_);
  }

  [[nodiscard]] bool is_convex() const {
    for (std::size_t i = 0; i < ring_.size(); ++i) {
      if (side(point(i), point(i + 1), point(i + 2)) < 0) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_ear(std::size_t tip) const {
    job_.spend(1 + ring_.size() / 4);
    const Eigen::Vector3d a = point(tip + ring_.size() - 1);
    const Eigen::Vector3d b = point(tip);
    const Eigen::Vector3d c = point(tip + 1);
    if (side(a, b, c) <= 0) return false;
    for (std::size_t i = 0; i < ring_.size(); ++i) {
      const Eigen::Vector3d p = point(i);
      if (p == a || p == b || p == c) continue;
      if (side(a, b, p) >= 0 && side(b, c, p) >= 0 && side(c, a, p) >= 0) return false;
    }
    return true;
  }

  const Polygons& polygons_;
  Job& job_;
  std::vector<std::uint32_t> ring_;  // The corners that are left.
  Eigen::Vector3d normal_ = Eigen::Vector3d::Zero();
};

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
  return EarClipper(polygons, face, job).triangles();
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
