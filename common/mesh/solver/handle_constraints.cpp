#include "common/mesh/solver/handle_constraints.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/rotation.h"

namespace rigcast::mesh_ik {
namespace {

// Of the mesh's size: how far apart two handles may put one point.
constexpr double kHandleAgreement = 1e-4;

std::vector<int> points_held(const ExampleSpace& space, const Handle& handle) {
  if (handle.vertices.empty()) refuse("a handle has no vertices");
  std::vector<int> points;
  points.reserve(handle.vertices.size());
  for (const int vertex : handle.vertices) {
    if (vertex < 0 || vertex >= std::ssize(space.point_of_vertex)) {
      refuse("a handle holds vertex {}, but the mesh's vertices run from 0 to {}", vertex,
             space.point_of_vertex.size() - 1);
    }
    points.push_back(space.point_of_vertex[vertex]);
  }
  return points;
}

// A column for each of the handle's vertices.
Vertices rigid_places(const ExampleSpace& space, const Handle& handle) {
  const Vertices rest = space.rest_points(Eigen::all, points_held(space, handle));
  const Eigen::Vector3d mean = rest.rowwise().mean();
  const Eigen::Quaterniond rotation =
      unit_quaternion(handle.rotation.value_or(Eigen::Quaterniond::Identity()));
  Vertices places(3, rest.cols());
  for (int i = 0; i < rest.cols(); ++i) {
    places.col(i) = handle.position + rotation * (rest.col(i) - mean);
  }
  return places;
}

}  // namespace

HandleConstraints::HandleConstraints(const ExampleSpace& space, std::span<const Handle> handles)
    : pin_of_point_(space.rest_points.cols(), -1) {
  std::size_t vertices = 0;
  for (const Handle& handle : handles) vertices += handle.vertices.size();
  if (vertices > kMaxVertices) {
    refuse("the handles hold {} vertices in all; the limit is {}", vertices, kMaxVertices);
  }
  for (const Handle& handle : handles) {
    std::vector<int> points = points_held(space, handle);
    is_free_.push_back(!handle.rotation && std::ranges::min(points) != std::ranges::max(points));
    if (is_free_.back()) {
      free_groups_.push_back(std::move(points));
      continue;
    }
    for (const int point : points) {
      if (is_pinned(point)) continue;
      pin_of_point_[point] = static_cast<int>(pins_.size());
      pins_.push_back(point);
    }
  }
  if (free_groups_.size() > kMaxFreeGroups) {
    refuse("{} handles are groups without a rotation; the limit is {}", free_groups_.size(),
           kMaxFreeGroups);
  }
  handles_.assign(handles.begin(), handles.end());
}

bool HandleConstraints::fits(std::span<const Handle> handles) const {
  return std::ranges::equal(handles, handles_, [](const Handle& a, const Handle& b) {
    return a.vertices == b.vertices &&
           (a.vertices.size() == 1 || a.rotation.has_value() == b.rotation.has_value());
  });
}

Targets HandleConstraints::targets(const ExampleSpace& space,
                                   std::span<const Handle> handles) const {
  if (!fits(handles)) refuse("these are not the handles that the mesh was factored for");
  Targets targets{.pins = Vertices(3, pins_.size()),
                  .group_means = Vertices(3, free_groups_.size())};
  std::vector<int> placed_by(pins_.size(), -1);
  int group = 0;
  for (std::size_t i = 0; i < handles.size(); ++i) {
    const Handle& handle = handles[i];
    if (!(handle.position.array().abs() <= kMaxMagnitude).all()) {
      refuse("the handle on vertex {} is at NaN, infinity or a number beyond {:g}",
             handle.vertices[0], kMaxMagnitude);
    }
    if (is_free_[i]) {
      targets.group_means.col(group++) = handle.position;
      continue;
    }
    const Vertices places = rigid_places(space, handle);
    for (int k = 0; k < places.cols(); ++k) {
      const int vertex = handle.vertices[k];
      const int pin = pin_of_point_[space.point_of_vertex[vertex]];
      if (placed_by[pin] < 0) {
        placed_by[pin] = vertex;
        targets.pins.col(pin) = places.col(k);
      } else if ((targets.pins.col(pin) - places.col(k)).norm() > kHandleAgreement * space.size) {
        refuse("vertices {} and {} are one point of the mesh, but two handles put it in two places",
               placed_by[pin], vertex);
      }
    }
  }
  return targets;
}

}  // namespace rigcast::mesh_ik
