#include "common/wire/mesh/shape_keys.h"

#include <Eigen/Geometry>
#include <cmath>
#include <numeric>

#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "rigcast/v1/watch_service.pb.h"

namespace rigcast::wire {
namespace {

std::size_t key_width(const Track& keys) { return keys.values.size() / keys.times_s.size(); }

v1::MeshDeformation shape_of(const ShapeTrack& track, std::span<const double> numbers) {
  v1::MeshDeformation shape;
  const std::span<const double> weights = numbers.first(numbers.size() - track.handle_width());
  // A smooth curve through each weight by itself does not keep their sum.
  const double lack = 1 - std::accumulate(weights.begin(), weights.end(), 0.0);
  shape.mutable_weights()->Assign(weights.begin(), weights.end());
  if (std::abs(lack) > 1e-12) shape.set_weights(0, weights[0] + lack);
  const double* next = weights.data() + weights.size();
  for (const ShapeTrack::Handle& held : track.handles) {
    v1::MeshHandle& handle = *shape.add_handles();
    handle.set_name(held.name);
    handle.mutable_vertices()->Assign(held.vertices.begin(), held.vertices.end());
    write(Eigen::Vector3d(next), *handle.mutable_position());
    if (held.is_rigid) {
      const Eigen::Quaterniond turn(next + 3);
      write(turn.norm() > 1e-9 ? turn.normalized() : Eigen::Quaterniond::Identity(),
            *handle.mutable_rotation());
    }
    next += held.width();
  }
  return shape;
}

// A handle of the track and one of a shape are the same if they hold the same vertices.
void add_handles(const v1::MeshDeformation& shape, std::vector<ShapeTrack::Handle>& handles) {
  for (const v1::MeshHandle& given : shape.handles()) {
    ShapeTrack::Handle handle{
        given.name(), {given.vertices().begin(), given.vertices().end()}, given.has_rotation()};
    const auto same = std::ranges::find(handles, handle.vertices, &ShapeTrack::Handle::vertices);
    if (same != handles.end()) {
      same->is_rigid = same->is_rigid || handle.is_rigid;
      continue;
    }
    for (const ShapeTrack::Handle& other : handles) {
      if (other.name == handle.name ||
          std::ranges::find_first_of(other.vertices, handle.vertices) != other.vertices.end()) {
        refuse(
            "handle '{}' clashes with '{}' of the clip's other keys; hold the same vertices in "
            "every key",
            handle.name, other.name);
      }
    }
    handles.push_back(std::move(handle));
  }
  std::ranges::sort(handles, {}, &ShapeTrack::Handle::name);
}

std::vector<double> shape_numbers(const deform::Deformable& mesh, const v1::MeshDeformation& shape,
                                  std::span<const ShapeTrack::Handle> handles,
                                  deform::SolverCache& solvers) {
  const mesh_ik::Vertices vertices = read_vertices(mesh, shape, solvers);
  const mesh_ik::Vertices rest = deform::vertices_of(mesh.mesh().examples.front());
  std::vector<double> numbers(shape.weights().begin(), shape.weights().end());
  for (const ShapeTrack::Handle& handle : handles) {
    const Eigen::Matrix3Xd held = vertices(Eigen::all, handle.vertices);
    const Eigen::Vector3d position = held.rowwise().mean();
    numbers.insert(numbers.end(), position.begin(), position.end());
    if (!handle.is_rigid) continue;
    const Eigen::Matrix3Xd at_rest = rest(Eigen::all, handle.vertices);
    Eigen::Quaterniond turn(
        Eigen::Matrix3d(Eigen::umeyama(at_rest, held, false).topLeftCorner<3, 3>()));
    if (turn.w() < 0) turn.coeffs() *= -1;
    numbers.insert(numbers.end(), turn.coeffs().begin(), turn.coeffs().end());
  }
  return numbers;
}

}  // namespace

std::vector<v1::MeshDeformation> sample_shapes(const SkeletonClip& clip, double time_s) {
  std::vector<v1::MeshDeformation> shapes;
  for (const ShapeTrack& track : clip.source->motion.data->shapes) {
    std::vector<double> numbers(key_width(track.keys));
    sample_track(track.keys, time_s, numbers);
    shapes.push_back(shape_of(track, numbers));
    shapes.back().set_node(clip.name.substr(0, clip.name.size() - clip.source->name.size()) +
                           track.keys.joint);
  }
  return shapes;
}

void show_shapes(const SkeletonClip& clip, double time_s, v1::DeformationList& list) {
  for (v1::MeshDeformation& shape : sample_shapes(clip, time_s)) {
    const auto old = std::find_if(
        list.mutable_meshes()->begin(), list.mutable_meshes()->end(),
        [&](const v1::MeshDeformation& other) { return other.node() == shape.node(); });
    (old == list.mutable_meshes()->end() ? *list.add_meshes() : *old) = std::move(shape);
  }
}

void key_shape(Motion& motion, const deform::Deformable& mesh, const v1::MeshDeformation& shape,
               double time_s, std::optional<Interpolation> interpolation,
               deform::SolverCache& solvers) {
  auto track = std::ranges::find(motion.shapes, *mesh.name,
                                 [](const ShapeTrack& some) { return some.keys.joint; });
  if (track == motion.shapes.end()) track = motion.shapes.insert(track, {{*mesh.name}});
  std::vector<ShapeTrack::Handle> handles = track->handles;
  add_handles(shape, handles);
  if (handles != track->handles) {
    Track widened{track->keys.joint};
    const Interpolation kept = track->keys.interpolation == Interpolation::kCubic
                                   ? Interpolation::kSmooth
                                   : track->keys.interpolation;
    for (std::size_t key = 0; key < track->keys.times_s.size(); ++key) {
      const std::size_t width = key_width(track->keys);
      const v1::MeshDeformation old =
          shape_of(*track, std::span(track->keys.values).subspan(key * width, width));
      set_key(widened, track->keys.times_s[key], shape_numbers(mesh, old, handles, solvers), kept);
    }
    *track = {std::move(widened), std::move(handles)};
  }
  set_key(track->keys, time_s, shape_numbers(mesh, shape, track->handles, solvers), interpolation);
}

}  // namespace rigcast::wire
