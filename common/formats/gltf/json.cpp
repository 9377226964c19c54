#include "common/formats/gltf/json.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace rigcast::formats {

int json_depth(const Json& root) {
  if (!root.is_structured()) return 0;
  int deepest = 0;
  std::vector<std::pair<const Json*, int>> open{{&root, 1}};
  while (!open.empty()) {
    const auto [value, depth] = open.back();
    open.pop_back();
    deepest = std::max(deepest, depth);
    for (const Json& child : *value) {
      if (child.is_structured()) open.emplace_back(&child, depth + 1);
    }
  }
  return deepest;
}

}  // namespace rigcast::formats
