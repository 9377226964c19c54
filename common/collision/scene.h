#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/collision/model.h"

namespace rigcast::collision {

// docs/limits.md lists these for users.
inline constexpr std::size_t kMaxObstacles = 10'000;
inline constexpr std::size_t kMaxContacts = 1'000;

// Something fixed in the world that is no part of the rig.
struct Obstacle {
  std::string name;
  Shape shape;                            // Its transform is from the shape to the world.
  std::shared_ptr<const SolidMesh> mesh;  // For a mesh, in place of the shape's asset.
};

// What one request checks: a rig, obstacles and a margin. Immutable, so threads share it. Solids
// are numbered as the model's fixtures, followed by the obstacles.
class Scene {
 public:
  // Throws for a bad margin, or for an obstacle that is empty, degenerate or not finite.
  explicit Scene(std::shared_ptr<const Model> model, std::vector<Obstacle> obstacles = {},
                 double margin = 0);

  // With the obstacles of another scene of the same model too, and the larger margin.
  [[nodiscard]] Scene with(const Scene& other) const;

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Skeleton& skeleton() const { return model_->skeleton(); }
  [[nodiscard]] double margin() const { return margin_; }
  [[nodiscard]] const std::vector<Obstacle>& obstacles() const { return obstacles_; }

  [[nodiscard]] int first_obstacle() const { return static_cast<int>(model_->fixtures().size()); }
  [[nodiscard]] int solid_count() const {
    return first_obstacle() + static_cast<int>(fixtures_.size());
  }
  [[nodiscard]] const Fixture& fixture(int solid) const {
    return solid < first_obstacle() ? model_->fixtures()[solid]
                                    : fixtures_[solid - first_obstacle()];
  }
  // Whether the pair is one of this scene's, and is checked.
  [[nodiscard]] bool checks(Pair pair) const;

  // The boxes around the rig's fixed solids and then the obstacles, if there are no more than
  // kMaxPackedBoxes. Otherwise the obstacles have a tree.
  [[nodiscard]] int fixed_count() const {
    return model_->first_moving() + static_cast<int>(fixtures_.size());
  }
  [[nodiscard]] std::span<const BoxPack> packed_boxes() const { return packed_boxes_; }
  [[nodiscard]] const BoxTree& obstacle_tree() const { return obstacle_tree_; }

 private:
  std::shared_ptr<const Model> model_;
  std::vector<Obstacle> obstacles_;
  double margin_ = 0;
  std::vector<Fixture> fixtures_;
  std::vector<BoxPack> packed_boxes_;
  BoxTree obstacle_tree_;
};

// For messages: "'hand' and obstacle 'shelf'".
std::string describe(const Scene& scene, const Contact& contact);

}  // namespace rigcast::collision
