#pragma once

#include <numeric>
#include <vector>

namespace rigcast::mesh_ik {

// The numbers from 0, each at first in a set of its own.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size), count_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // The member that stands for the set.
  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  // False if they were in one set already.
  bool join(int a, int b) {
    const int root_a = find(a);
    const int root_b = find(b);
    if (root_a == root_b) return false;
    parents_[root_b] = root_a;
    --count_;
    return true;
  }

  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::vector<int> parents_;
  std::size_t count_;
};

}  // namespace rigcast::mesh_ik
