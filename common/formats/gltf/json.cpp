#include "common/formats/gltf/json.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/formats/reading/text.h"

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

const Json* json_extension(const Json& owner, const char* extension) {
  const auto all = owner.find("extensions");
  if (all == owner.end()) return nullptr;
  const auto found = all->find(extension);
  return found != all->end() && found->is_object() ? &*found : nullptr;
}

std::size_t json_count(const Json& owner, const std::string& key) {
  const auto found = owner.find(key);
  if (found == owner.end() || !found->is_number_unsigned() ||
      found->get<std::uint64_t>() > UINT32_MAX) {
    refuse("its {} must be a whole number from 0 to {}", excerpt(key), UINT32_MAX);
  }
  return found->get<std::size_t>();
}

}  // namespace rigcast::formats
