#include "common/collision/geometry/box_tree.h"

#include <algorithm>
#include <numeric>

namespace rigcast::collision {

void BoxTree::build(std::span<const Eigen::AlignedBox3d> boxes) {
  items_.resize(boxes.size());
  std::iota(items_.begin(), items_.end(), 0);
  nodes_.clear();
  nodes_.reserve(2 * boxes.size());
  if (!boxes.empty()) add_subtree(boxes, 0, static_cast<int>(boxes.size()));
}

// Splits at the median, along the axis on which the items' centres lie furthest apart.
// NOLINTNEXTLINE(misc-no-recursion): each call halves the items.
void BoxTree::add_subtree(std::span<const Eigen::AlignedBox3d> boxes, int first, int count) {
  const std::span<int> items = std::span(items_).subspan(first, count);
  Node& node = nodes_.emplace_back(Node{.first = first, .count = count});
  Eigen::AlignedBox3d centres;
  for (const int item : items) {
    node.box.extend(boxes[item]);
    centres.extend(boxes[item].center());
  }
  if (count == 1) return;
  int axis = 0;
  centres.sizes().maxCoeff(&axis);
  std::ranges::nth_element(items, items.begin() + count / 2, {},
                           [&](int item) { return boxes[item].center()[axis]; });
  add_subtree(boxes, first, count / 2);
  add_subtree(boxes, first + count / 2, count - count / 2);
}

}  // namespace rigcast::collision
