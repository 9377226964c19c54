#include "viewer/session/shared_prefix.h"

#include <algorithm>
#include <map>

#include "common/humanoid/body/bone_name.h"

namespace rigcast::viewer {

std::string shared_prefix(const Skeleton& skeleton) {
  constexpr std::size_t kFewestNodes = 6;
  std::map<std::string, std::size_t> counts;
  for (const SkeletonNode& node : skeleton.nodes) {
    const std::size_t end = node.name.find_first_of(":|_- ");
    if (end != std::string::npos) ++counts[node.name.substr(0, end + 1)];
  }
  for (const auto& entry : counts) {
    const std::string& prefix = entry.first;
    if (entry.second < kFewestNodes || 2 * entry.second <= skeleton.nodes.size() ||
        humanoid::BoneName(prefix).side())
      continue;
    const auto clashes = [&](const SkeletonNode& node) {
      return node.name == prefix ||
             (node.name.starts_with(prefix) &&
              skeleton.node_index.find(node.name.substr(prefix.size())) >= 0);
    };
    if (std::ranges::none_of(skeleton.nodes, clashes)) return prefix;
  }
  return "";
}

}  // namespace rigcast::viewer
