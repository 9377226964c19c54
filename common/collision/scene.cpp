#include "common/collision/scene.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/validate.h"

namespace rigcast::collision {
namespace {

void pack_box(const OrientedBox& box, int index, std::vector<BoxPack>& packs) {
  const int lane = index % simd::kMaxLanes;
  if (lane == 0) packs.emplace_back();
  for (int row = 0; row < 3; ++row) {
    for (int k = 0; k < 3; ++k)
      packs.back().box_from_world.at(3 * row + k).lane.at(lane) = box.box_from_frame(row, k);
    packs.back().min.at(row).lane.at(lane) = box.extent.min()[row];
    packs.back().max.at(row).lane.at(lane) = box.extent.max()[row];
  }
}

Fixture fix_to_world(const Obstacle& obstacle) {
  validate_geometry(obstacle.shape);
  if (std::holds_alternative<MeshShape>(obstacle.shape.geometry) && !obstacle.mesh) {
    refuse("its mesh has no triangles");
  }
  const std::optional<Solid> solid =
      make_solid(obstacle.shape.geometry, obstacle.mesh.get(), obstacle.shape.node_from_shape);
  if (!solid) refuse("its shape is empty, or no more than a point or a line; give it a size");
  const Solid placed = transformed(*solid, Eigen::Affine3d::Identity(), 1);
  return {.solid = placed, .box = oriented_box_around(placed)};
}

}  // namespace

Scene::Scene(std::shared_ptr<const Model> model, std::vector<Obstacle> obstacles, double margin)
    : model_(std::move(model)), obstacles_(std::move(obstacles)), margin_(margin) {
  if (!(margin >= 0 && margin <= kMaxMagnitude)) {
    refuse("the margin is {}; it must be a length of 0 or more", margin);
  }
  fixtures_.reserve(obstacles_.size());
  for (const Obstacle& obstacle : obstacles_) {
    fixtures_.push_back(
        in_context("obstacle", obstacle.name, [&] { return fix_to_world(obstacle); }));
  }
  if (fixed_count() <= kMaxPackedBoxes) {
    int index = 0;
    for (const Fixture& own : model_->fixtures().first(model_->first_moving()))
      pack_box(own.box, index++, packed_boxes_);
    for (const Fixture& obstacle : fixtures_) pack_box(obstacle.box, index++, packed_boxes_);
    return;
  }
  std::vector<Eigen::AlignedBox3d> boxes;
  boxes.reserve(fixtures_.size());
  for (const Fixture& fixture : fixtures_) boxes.push_back(aligned_box_around(fixture.solid));
  obstacle_tree_.build(boxes);
}

Scene Scene::with(const Scene& other) const {
  std::vector<Obstacle> both = obstacles_;
  both.insert(both.end(), other.obstacles_.begin(), other.obstacles_.end());
  return Scene(model_, std::move(both), std::max(margin_, other.margin_));
}

bool Scene::checks(Pair pair) const {
  if (pair.solid < model_->first_moving() || pair.solid >= first_obstacle() ||
      pair.other >= solid_count()) {
    return false;
  }
  return pair.other >= first_obstacle() ||
         model_->rule().checks(fixture(pair.solid).node, fixture(pair.other).node);
}

std::string describe(const Scene& scene, const Contact& contact) {
  const std::string& name = scene.skeleton().nodes[contact.node].name;
  if (contact.obstacle >= 0) {
    return fmt::format("'{}' and obstacle '{}'", name, scene.obstacles()[contact.obstacle].name);
  }
  return fmt::format("'{}' and '{}'", name, scene.skeleton().nodes[contact.other_node].name);
}

}  // namespace rigcast::collision
