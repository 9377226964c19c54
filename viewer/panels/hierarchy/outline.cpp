#include "viewer/panels/hierarchy/outline.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace rigcast::viewer::panels {
namespace {

bool holds(std::string_view name, std::string_view words) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return !std::ranges::search(name, words, {}, lower, lower).empty();
}

}  // namespace

void Outline::follow(const std::shared_ptr<const Skeleton>& skeleton) {
  if (skeleton == skeleton_) return;
  const std::vector<bool> was_folded =
      std::exchange(folded_, std::vector<bool>(skeleton->nodes.size()));
  for (std::size_t old = 0; old < was_folded.size(); ++old) {
    const int node = was_folded[old] ? skeleton->node_index.find(skeleton_->nodes[old].name) : -1;
    if (node >= 0) folded_[node] = true;
  }
  skeleton_ = skeleton;
  depths_.clear();
  for (const SkeletonNode& node : skeleton->nodes) {
    depths_.push_back(node.parent < 0 ? 0 : depths_[node.parent] + 1);
  }
  relist();
}

void Outline::search(std::string_view words) {
  if (words == words_) return;
  words_ = words;
  relist();
}

void Outline::toggle_fold(int node) {
  folded_[node].flip();
  relist();
}

int Outline::reveal(int node) {
  for (int at = skeleton_->nodes[node].parent; at >= 0; at = skeleton_->nodes[at].parent) {
    folded_[at] = false;
  }
  relist();
  const auto found = std::ranges::lower_bound(rows_, node);
  return found != rows_.end() && *found == node ? static_cast<int>(found - rows_.begin()) : -1;
}

void Outline::relist() {
  rows_.clear();
  for (int at = 0; at < std::ssize(skeleton_->nodes);) {
    const SkeletonNode& node = skeleton_->nodes[at];
    if (!searching() || holds(node.name, words_) ||
        (node.joint >= 0 && holds(skeleton_->joints[node.joint].name, words_))) {
      rows_.push_back(at);
    }
    at = folded_[at] && !searching() ? node.subtree_end : at + 1;
  }
}

}  // namespace rigcast::viewer::panels
