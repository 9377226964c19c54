#include "common/wire/marker.h"

#include <algorithm>
#include <cmath>

#include "common/wire/geometry.h"

namespace rigcast::wire {
namespace {

constexpr double kPointDiameterOfSize = 0.008;
constexpr double kAxisLengthOfSize = 0.06;
constexpr Marker::Color kDefaultMarkerColor{214, 51, 132, 255};
constexpr std::array<Marker::Color, 3> kMarkerAxisColors{
    {{226, 62, 70, 255}, {70, 170, 60, 255}, {50, 116, 232, 255}}};

Marker::Color marker_color(const v1::Marker& given) {
  if (!given.has_color()) return kDefaultMarkerColor;
  const auto byte = [](double part) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(part, 0.0, 1.0)));
  };
  const v1::Color& color = given.color();
  return {byte(color.r()), byte(color.g()), byte(color.b()), byte(color.has_a() ? color.a() : 1)};
}

void add_marker_points(const v1::Marker::Points& points, Marker::Color color, Marker& marker) {
  for (int i = 0; i < points.positions_size() / 3; ++i) {
    for (int part = 0; part < 4 && i < points.colors_size(); ++part) {
      color[part] = static_cast<std::uint8_t>(points.colors(i) >> (24 - 8 * part));
    }
    marker.vertices.push_back({Eigen::Vector3f(&points.positions()[3 * i]), color});
  }
}

void add_marker_lines(const v1::Marker::Lines& lines, Marker::Color color, Marker& marker) {
  for (int i = 0; i + 1 < lines.positions_size() / 3; i += lines.in_pairs() ? 2 : 1) {
    marker.vertices.push_back({Eigen::Vector3f(&lines.positions()[3 * i]), color});
    marker.vertices.push_back({Eigen::Vector3f(&lines.positions()[3 * i + 3]), color});
  }
}

void add_marker_frames(const v1::Marker::Frames& frames, float length, Marker& marker) {
  for (int at = 0; at + 7 <= frames.poses_size(); at += 7) {
    const Eigen::Vector3f origin(&frames.poses()[at]);
    const Eigen::Matrix3f axes =
        Eigen::Quaternionf(&frames.poses()[at + 3]).normalized().toRotationMatrix();
    for (int axis = 0; axis < 3; ++axis) {
      marker.vertices.push_back({origin, kMarkerAxisColors[axis]});
      marker.vertices.push_back({origin + length * axes.col(axis), kMarkerAxisColors[axis]});
    }
  }
}

}  // namespace

Marker read_marker(const v1::Marker& given, double rig_size) {
  Marker marker{.kind = Marker::Kind::kSegments, .node = given.node()};
  const auto size_or = [&](double size, double share) {
    return size > 0 ? size : share * rig_size;
  };
  if (given.has_points()) {
    marker.kind = Marker::Kind::kPoints;
    marker.point_diameter = size_or(given.points().size(), kPointDiameterOfSize);
    add_marker_points(given.points(), marker_color(given), marker);
  } else if (given.has_lines()) {
    add_marker_lines(given.lines(), marker_color(given), marker);
  } else if (given.has_frames()) {
    const double length = size_or(given.frames().size(), kAxisLengthOfSize);
    add_marker_frames(given.frames(), static_cast<float>(length), marker);
  } else if (given.has_label()) {
    marker.kind = Marker::Kind::kLabel;
    marker.text = given.label().text();
    const Eigen::Vector3d position = read(given.label().position(), "its position");
    marker.vertices.push_back({position.cast<float>(), marker_color(given)});
  }
  for (const Marker::Vertex& vertex : marker.vertices) {
    marker.bounds.extend(vertex.position.cast<double>());
  }
  return marker;
}

}  // namespace rigcast::wire
