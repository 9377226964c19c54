#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/mesh/examples/examples.h"

namespace rigcast::mesh_ik {

// The shapes that a mesh's examples span. Immutable, so threads and solvers share it.
struct ExampleSpace;

// Validates the examples and splits them into rotations and stretches. Throws Error.
std::shared_ptr<const ExampleSpace> make_example_space(const Examples& examples,
                                                       const Cancelled& cancelled = {});

// The memory that it holds, for caches.
std::size_t byte_size(const ExampleSpace& space);

struct Handle {
  std::vector<int> vertices;                           // One, or a group.
  Eigen::Vector3d position = Eigen::Vector3d::Zero();  // Where their mean goes.
  // With it, a group is held rigid: its rest shape, turned by this about its mean. Without it, the
  // group turns and stretches with the mesh. A single vertex ignores it.
  std::optional<Eigen::Quaterniond> rotation;
};

struct SolveOptions {
  // The weights to start from, such as the last step's in a drag. Empty tries the shapes that fit
  // the handles best.
  std::vector<double> start;
  int max_iterations = 50;  // From each start.
  Cancelled cancelled;
};

struct Deformation {
  Vertices vertices;            // The handles are met exactly.
  std::vector<double> weights;  // The rest shape's, then each example's. They sum to 1.
  // How far the triangles are from the blend that the weights ask for: the root mean square, by
  // area, of the difference in deformation gradient. 0.01 is a strain of 1% or a turn of 0.01 rad.
  double residual = 0;
  int iterations = 0;
  bool converged = true;  // False if the weights were still improving at `max_iterations`.
};

class ConstrainedMesh;
struct CoarseMesh;

// A mesh factored for one set of handles, whose positions and rotations may then change from call
// to call. Immutable, so threads share it, and the same call always gives the same bits.
class Solver {
 public:
  // With no handles, the vertex that moves least among the examples keeps the mesh in place.
  Solver(std::shared_ptr<const ExampleSpace> space, std::span<const Handle> handles,
         const Cancelled& cancelled = {});

  // Whether these are the constructor's handles, but for where they are and how far they turn.
  [[nodiscard]] bool fits(std::span<const Handle> handles) const;

  // The weights and vertices that suit the handles best. The handles must fit.
  [[nodiscard]] Deformation solve(std::span<const Handle> handles,
                                  const SolveOptions& options = {}) const;

  // The vertices for given weights, in one pass over the mesh and one back-substitution. For the
  // handles and weights of a solve, they are that solve's vertices.
  [[nodiscard]] Deformation blend(std::span<const Handle> handles,
                                  std::span<const double> weights) const;

  // The memory that it holds besides its space.
  [[nodiscard]] std::size_t byte_size() const;

 private:
  std::shared_ptr<const ConstrainedMesh> mesh_;
  std::shared_ptr<const CoarseMesh> coarse_;  // Null for a small mesh.
};

}  // namespace rigcast::mesh_ik
