#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::viewer::panels {

// Which nodes the hierarchy lists. The rows are worked out only when something changes.
class Outline {
 public:
  // Folds outlast a change of structure, by name.
  void follow(const std::shared_ptr<const Skeleton>& skeleton);
  // Lists the nodes whose name or joint's name holds this, in any ASCII case. Empty lists the tree.
  void search(std::string_view words);
  void toggle_fold(int node);
  // Unfolds the node's ancestors. Returns its row, or -1 if the search leaves it out.
  int reveal(int node);

  [[nodiscard]] const std::vector<int>& rows() const { return rows_; }
  [[nodiscard]] bool searching() const { return !words_.empty(); }
  [[nodiscard]] bool folded(int node) const { return folded_[node]; }
  [[nodiscard]] int depth(int node) const { return depths_[node]; }

 private:
  void relist();

  std::shared_ptr<const Skeleton> skeleton_;
  std::string words_;
  std::vector<bool> folded_;
  std::vector<int> depths_;
  std::vector<int> rows_;
};

}  // namespace rigcast::viewer::panels
