#pragma once

#include <Eigen/Geometry>
#include <utility>
#include <vector>

namespace rigcast::viewer {

// The transform and the material in force at a point of a walk. Each level keeps its own product,
// so leaving one needs no inverse and a singular transform harms nothing outside it.
class MatrixStack {
 public:
  // Undoes one push when it ends.
  class Scope {
   public:
    Scope(Scope&& other) noexcept : stack_(std::exchange(other.stack_, nullptr)) {}
    Scope& operator=(Scope&&) = delete;
    ~Scope() {
      if (stack_ != nullptr) stack_->levels_.pop_back();
    }

   private:
    friend class MatrixStack;
    explicit Scope(MatrixStack* stack) : stack_(stack) {}

    MatrixStack* stack_;
  };

  // Multiplies on the right. `material` indexes Rig::materials; -1 keeps the one in force.
  [[nodiscard]] Scope push(const Eigen::Affine3d& local_from_child, int material = -1) {
    levels_.push_back(
        {world_from_local() * local_from_child, material >= 0 ? material : this->material()});
    return Scope(this);
  }

  // The same, but -1 leaves no material in force.
  [[nodiscard]] Scope push_without_inheriting(const Eigen::Affine3d& local_from_child,
                                              int material) {
    levels_.push_back({world_from_local() * local_from_child, material});
    return Scope(this);
  }

  // Valid until the next push.
  [[nodiscard]] const Eigen::Affine3d& world_from_local() const {
    return levels_.back().world_from_local;
  }
  [[nodiscard]] int material() const { return levels_.back().material; }

 private:
  struct Level {
    Eigen::Affine3d world_from_local;
    int material;
  };

  std::vector<Level> levels_{{Eigen::Affine3d::Identity(), -1}};
};

}  // namespace rigcast::viewer
