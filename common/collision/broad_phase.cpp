#include "common/collision/broad_phase.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace rigcast::collision {

bool BroadPhase::for_each_near_pair(const Placement& placement, double distance,
                                    std::span<const double> link_reach, const Visit& visit) {
  placement_ = &placement;
  distance_ = distance;
  link_reach_ = link_reach;
  visit_ = &visit;
  const Model& model = placement.scene().model();
  const std::span<const Fixture> moving = model.fixtures().subspan(model.first_moving());
  reaches_.resize(moving.size());
  for (int at = 0; at < std::ssize(moving); ++at) {
    reaches_[at] =
        placement.sphere(model.first_moving() + at).w() + reach_of(moving[at].link) + distance;
  }
  if (moving.empty()) return true;
  return (placement.scene().fixed_count() <= kMaxPackedBoxes ? try_fixed_by_kernel()
                                                             : try_fixed_by_tree()) &&
         (model.lists_pairs() ? try_listed_pairs() : try_links_by_tree());
}

// The ends of limbs come first, since they are the likeliest to collide.
bool BroadPhase::try_fixed_by_kernel() {
  const Scene& scene = placement_->scene();
  const int first_moving = scene.model().first_moving();
  near_masks_.resize(reaches_.size());
  placement_->kernels().find_near_boxes(scene.packed_boxes(), scene.fixed_count(),
                                        placement_->sphere(first_moving).data(), reaches_,
                                        near_masks_.data());
  const auto lowest_bits = [](int count) {
    return count == kMaxPackedBoxes ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
  };
  const std::uint64_t obstacles = lowest_bits(scene.fixed_count()) & ~lowest_bits(first_moving);
  for (int at = static_cast<int>(reaches_.size()) - 1; at >= 0; --at) {
    for (std::uint64_t near = near_masks_[at] & (obstacles | scene.model().fixed_masks()[at]);
         near != 0; near &= near - 1) {
      const int box = std::countr_zero(near);
      if (!(*visit_)({first_moving + at,
                      box < first_moving ? box : scene.first_obstacle() + box - first_moving}))
        return false;
    }
  }
  return true;
}

bool BroadPhase::try_fixed_by_tree() {
  const Scene& scene = placement_->scene();
  const std::span<const Link> links = scene.model().links();
  for (const Group& fixed :
       {Group{&scene.obstacle_tree(), 0, scene.first_obstacle()}, group_of(0)}) {
    for (int index = static_cast<int>(links.size()) - 1; index > 0 && fixed.tree->size() > 0;
         --index) {
      if (links[index].tree.size() > 0 && !try_groups(group_of(index), 0, fixed, 0)) return false;
    }
  }
  return true;
}

bool BroadPhase::try_listed_pairs() {
  const Model& model = placement_->scene().model();
  const int first_moving = model.first_moving();
  return std::ranges::all_of(model.moving_pairs(), [&](Pair pair) {
    const double within =
        reaches_[pair.solid - first_moving] + reaches_[pair.other - first_moving] - distance_;
    const Eigen::Vector3d apart =
        placement_->sphere(pair.solid).head<3>() - placement_->sphere(pair.other).head<3>();
    return apart.squaredNorm() > within * within || (*visit_)(pair);
  });
}

// NOLINTNEXTLINE(misc-no-recursion): the trees are balanced.
bool BroadPhase::try_links_by_tree() {
  const std::span<const Link> links = placement_->scene().model().links();
  solid_links_.clear();
  link_boxes_.clear();
  for (int index = 1; index < std::ssize(links); ++index) {
    if (links[index].tree.size() == 0) continue;
    solid_links_.push_back(index);
    link_boxes_.push_back(grown_box(group_of(index), 0));
  }
  link_tree_.build(link_boxes_);
  return link_boxes_.empty() || try_links(0, 0);
}

// The links under one node of their tree against those under another, or against each other.
// NOLINTNEXTLINE(misc-no-recursion): the tree is balanced.
bool BroadPhase::try_links(int node, int other_node) {
  const BoxTree& tree = link_tree_;
  if (node == other_node) {
    if (tree.is_leaf(node)) return true;
    const auto [left, right] = tree.children(node);
    return try_links(left, left) && try_links(right, right) && try_links(left, right);
  }
  if (!tree.box(node).intersects(tree.box(other_node))) return true;
  if (tree.items(node).size() < tree.items(other_node).size()) std::swap(node, other_node);
  if (!tree.is_leaf(node)) {
    const auto [left, right] = tree.children(node);
    return try_links(left, other_node) && try_links(right, other_node);
  }
  const int link = solid_links_[tree.items(node).front()];
  const int other_link = solid_links_[tree.items(other_node).front()];
  return try_groups(group_of(std::max(link, other_link)), 0, group_of(std::min(link, other_link)),
                    0);
}

// NOLINTNEXTLINE(misc-no-recursion): the trees are balanced.
bool BroadPhase::try_groups(const Group& a, int node_a, const Group& b, int node_b) {
  const Eigen::AlignedBox3d box_a = grown_box(a, node_a);
  const Eigen::AlignedBox3d box_b = grown_box(b, node_b);
  if (!box_a.intersects(box_b)) return true;
  const bool splits_a = !a.tree->is_leaf(node_a);
  const bool splits_b = !b.tree->is_leaf(node_b);
  if (splits_a && (!splits_b || box_a.sizes().sum() > box_b.sizes().sum())) {
    const auto [left, right] = a.tree->children(node_a);
    return try_groups(a, left, b, node_b) && try_groups(a, right, b, node_b);
  }
  if (splits_b) {
    const auto [left, right] = b.tree->children(node_b);
    return try_groups(a, node_a, b, left) && try_groups(a, node_a, b, right);
  }
  const Pair pair{a.first_solid + a.tree->items(node_a).front(),
                  b.first_solid + b.tree->items(node_b).front()};
  return placement_->rough_gap(pair) > distance_ + reach_of(a.link) + reach_of(b.link) ||
         !placement_->scene().checks(pair) || (*visit_)(pair);
}

BroadPhase::Group BroadPhase::group_of(int link) const {
  const Link& own = placement_->scene().model().links()[link];
  return {&own.tree, link, own.first_solid};
}

// In the world, with the link's reach and half the distance all round.
Eigen::AlignedBox3d BroadPhase::grown_box(const Group& group, int node) const {
  const Eigen::AlignedBox3d& box = group.tree->box(node);
  const Eigen::Affine3d& world_from_link = placement_->world_from_link(group.link);
  const Eigen::Vector3d centre = world_from_link * box.center();
  const Eigen::Vector3d half = (world_from_link.linear().cwiseAbs() * box.sizes() / 2).array() +
                               (reach_of(group.link) + distance_ / 2);
  return {centre - half, centre + half};
}

}  // namespace rigcast::collision
