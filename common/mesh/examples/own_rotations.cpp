// At exactly half a turn, the last bit of a rotation decides which way its element turns in a
// blend. A server and its viewers must decide alike, and as they did when a shape was stored. So
// nothing here depends on the CPU's instruction set, and the order of each sum is to be kept.

#include "common/mesh/examples/own_rotations.h"

#include <algorithm>
#include <span>

namespace rigcast::mesh_ik {
namespace {

// A triangle that an example shrinks to less than this share of its area has no rotation.
constexpr double kCollapsedArea = 1e-6;

// Elements go through each stage together, so that their square roots and divisions overlap.
constexpr std::size_t kBatchSize = 16;
using BatchNumbers = Eigen::Array<double, kBatchSize, 1>;
using BatchVectors = std::array<BatchNumbers, 3>;

BatchVectors cross_each(const BatchVectors& a, const BatchVectors& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

BatchVectors divide_each(const BatchVectors& v, const BatchNumbers& by) {
  return {v[0] / by, v[1] / by, v[2] / by};
}

std::span<const Element> batch_from(const std::vector<Element>& elements, std::size_t first) {
  return std::span(elements).subspan(first, std::min(kBatchSize, elements.size() - first));
}

// Writes a frame for each element, and returns their areas.
BatchNumbers write_polar_frames(std::span<const Element> batch, const Vertices& points,
                                Eigen::Matrix3d* frames) {
  const BatchNumbers zero = BatchNumbers::Zero();
  BatchVectors u = {zero, zero, zero};
  BatchVectors v = u;
  for (int i = 0; i < std::ssize(batch); ++i) {
    const Matrix32 gradient = batch[i].gradient(points);
    for (int axis = 0; axis < 3; ++axis) {
      u[axis][i] = gradient(axis, 0);
      v[axis][i] = gradient(axis, 1);
    }
  }
  BatchVectors normal = cross_each(u, v);
  BatchNumbers areas = (normal[0].square() + normal[1].square() + normal[2].square()).sqrt();
  normal = divide_each(normal, areas);
  BatchVectors tangent = cross_each(v, normal);
  for (int axis = 0; axis < 3; ++axis) tangent[axis] += u[axis];
  tangent = divide_each(tangent,
                        (tangent[0].square() + (tangent[1].square() + tangent[2].square())).sqrt());
  const BatchVectors across = cross_each(normal, tangent);
  for (int i = 0; i < std::ssize(batch); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      frames[i].row(axis) << tangent[axis][i], across[axis][i], normal[axis][i];
    }
  }
  return areas;
}

}  // namespace

std::vector<Eigen::Matrix3d> polar_frames(const std::vector<Element>& elements,
                                          const Vertices& points) {
  std::vector<Eigen::Matrix3d> frames(elements.size());
  for (std::size_t first = 0; first < elements.size(); first += kBatchSize) {
    write_polar_frames(batch_from(elements, first), points, &frames[first]);
  }
  return frames;
}

[[gnu::flatten]] void find_own_rotations(const std::vector<Element>& elements,
                                         const std::vector<Eigen::Matrix3d>& rest_frames,
                                         const Vertices& example, std::vector<OwnRotation>& own) {
  std::array<Eigen::Matrix3d, kBatchSize> frames;
  std::array<Eigen::Matrix3d, kBatchSize> matrices;
  std::array<Eigen::Quaterniond, kBatchSize> rotations;
  for (std::size_t first = 0; first < elements.size(); first += kBatchSize) {
    const std::span<const Element> batch = batch_from(elements, first);
    const int count = static_cast<int>(batch.size());
    const BatchNumbers areas = write_polar_frames(batch, example, frames.data());
    for (int i = 0; i < count; ++i) {
      matrices[i].noalias() = frames[i] * rest_frames[first + i].transpose();
    }
    for (int i = 0; i < count; ++i) rotations[i] = matrices[i];
    for (int i = 0; i < count; ++i) {
      const bool has_none = batch[i].area == 0 || areas[i] <= kCollapsedArea * batch[i].area;
      own[first + i] = has_none ? OwnRotation() : rotations[i].normalized();
    }
  }
}

}  // namespace rigcast::mesh_ik
