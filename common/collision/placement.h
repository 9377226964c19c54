#pragma once

#include <span>
#include <vector>

#include "common/collision/scene.h"

namespace rigcast::collision {

// Where a scene's solids are in one pose.
class Placement {
 public:
  // The scene must last until the next call.
  void attach(const Scene& scene);
  // Forward kinematics, for the links alone. Once attached it allocates nothing.
  void place(std::span<const double> pose);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Eigen::Affine3d& world_from_link(int link) const { return frames_[link]; }
  // At least the most by which that transform lengthens anything.
  [[nodiscard]] double stretch(int link) const { return stretches_[link]; }

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }

  // In the world.
  [[nodiscard]] Solid solid(int index) const;
  // The sphere around a solid that moves: its centre, then its radius.
  [[nodiscard]] const Eigen::Vector4d& sphere(int solid) const {
    return spheres_[solid - first_moving_];
  }

  // A lower bound on a pair's distance, from the spheres and boxes around them.
  [[nodiscard]] double rough_gap(Pair pair) const;
  // Roughly the way from the pair's other solid to its first.
  [[nodiscard]] Eigen::Vector3d rough_direction(Pair pair) const;

 private:
  void find_stretches(std::span<const double> pose);

  const Scene* scene_ = nullptr;
  int first_moving_ = 0;
  Kernels kernels_{};
  bool scales_ = false;  // Whether a joint can change the stretches.
  std::vector<simd::Pack> angles_rad_;
  std::vector<Eigen::Affine3d> frames_;
  std::vector<double> stretches_;
  std::vector<Eigen::Vector4d> spheres_;
};

}  // namespace rigcast::collision
