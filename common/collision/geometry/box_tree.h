#pragma once

#include <Eigen/Geometry>
#include <array>
#include <span>
#include <vector>

namespace rigcast::collision {

// A balanced binary tree of bounding boxes over some items, with one item in each leaf.
class BoxTree {
 public:
  struct Node {
    Eigen::AlignedBox3d box;
    int first = 0;  // Its run of items.
    int count = 0;
  };

  // Item i has box i. Node 0 is the root, unless there are no items. It reuses its memory.
  void build(std::span<const Eigen::AlignedBox3d> boxes);

  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] const Eigen::AlignedBox3d& box(int node) const { return nodes_[node].box; }
  [[nodiscard]] bool is_leaf(int node) const { return nodes_[node].count == 1; }
  [[nodiscard]] std::array<int, 2> children(int node) const {
    return {node + 1, node + 2 * (nodes_[node].count / 2)};
  }
  [[nodiscard]] std::span<const int> items(int node) const {
    return std::span(items_).subspan(nodes_[node].first, nodes_[node].count);
  }

 private:
  void add_subtree(std::span<const Eigen::AlignedBox3d> boxes, int first, int count);

  std::vector<Node> nodes_;
  std::vector<int> items_;
};

}  // namespace rigcast::collision
