#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "common/mesh/examples/neighbours.h"
#include "common/mesh/examples/own_rotations.h"

namespace rigcast::mesh_ik {

// How each element turns from the rest shape to an example, as a rotation vector. A rotation has
// many, whole turns apart, which blend differently. Each is chosen to agree with a neighbour's,
// starting from where the mesh moves least, so a curl of 400 degrees counts as that and not as 40.
// An element with no rotation of its own takes its neighbour's.
class Logarithms {
 public:
  // Both must outlive it.
  Logarithms(const std::vector<Element>& elements, const Vertices& rest_points);

  void find(const Vertices& example_points);

  // For the example that was last given.
  const Eigen::Vector3d& operator[](int element) const { return logarithms_[element]; }
  [[nodiscard]] Eigen::Quaterniond exponential(int element) const;

 private:
  const std::vector<Element>& elements_;
  const Vertices& rest_points_;
  Neighbours neighbours_;
  std::vector<Eigen::Matrix3d> rest_frames_;
  // These are kept from one example to the next, since fresh memory costs as much as filling it.
  std::vector<OwnRotation> own_;
  std::vector<Eigen::Vector3d> shortest_;  // The rotation vector of each of those.
  std::vector<Eigen::Vector3d> logarithms_;
  bool are_steady_ = false;  // Then each is a logarithm of its element's own rotation.
};

}  // namespace rigcast::mesh_ik
