#pragma once

#include <Eigen/Geometry>
#include <memory>

#include "common/model/shape.h"

namespace rigcast::test {

// A shape as the Flexible Collision Library has it, for tests and benchmarks to compare with. FCL
// takes a mesh as a surface, with nothing inside, and places shapes without scale.
class FclShape {
 public:
  // A mesh's vertices are first moved by `baked`, which may be any affine transform.
  explicit FclShape(const Geometry& geometry,
                    const Eigen::Affine3d& baked = Eigen::Affine3d::Identity());

  [[nodiscard]] bool collides(const Eigen::Isometry3d& place, const FclShape& other,
                              const Eigen::Isometry3d& other_place) const;
  // Only for shapes that do not collide.
  [[nodiscard]] double distance(const Eigen::Isometry3d& place, const FclShape& other,
                                const Eigen::Isometry3d& other_place) const;

 private:
  struct Held;
  std::shared_ptr<const Held> held_;
};

}  // namespace rigcast::test
