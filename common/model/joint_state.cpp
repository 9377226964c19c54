#include "common/model/joint_state.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "common/base/error.h"
#include "common/model/validate.h"

namespace rigcast {

void JointStateMerger::add(std::span<const std::string> names, std::span<const double> positions) {
  const bool renamed = !names.empty() && !std::ranges::equal(names, last_names_);
  if (renamed) require_new_names(names);
  const std::size_t count = renamed ? names.size() : last_names_.size();
  if (!positions.empty() && positions.size() != count) {
    refuse("a joint state needs one position for each name, but has {} for {}", positions.size(),
           count);
  }
  require_finite(positions, "a joint's position");

  if (renamed) {
    last_names_.assign(names.begin(), names.end());
    last_places_.clear();
  }
  if (positions.empty()) return;
  if (last_places_.empty()) place_names();
  for (std::size_t i = 0; i < count; ++i) state_.positions[last_places_[i]] = positions[i];
  ++state_.reports;
}

void JointStateMerger::require_new_names(std::span<const std::string> names) const {
  std::unordered_set<std::string_view> seen;
  std::size_t total = place_by_name_.size();
  for (const std::string& name : names) {
    require_name(name, "joint");
    if (!seen.insert(name).second) refuse("a joint state names '{}' twice", name);
    if (!place_by_name_.contains(name) && ++total > kMaxStreamedNames) {
      fail(ErrorCode::kResourceExhausted, "a stream may name {} joints in all", kMaxStreamedNames);
    }
  }
}

void JointStateMerger::place_names() {
  std::vector<std::string> added;
  for (const std::string& name : last_names_) {
    const auto [entry, is_new] = place_by_name_.try_emplace(name, place_by_name_.size());
    if (is_new) added.push_back(name);
    last_places_.push_back(entry->second);
  }
  if (added.empty()) return;
  added.insert(added.begin(), state_.names->begin(), state_.names->end());
  state_.positions.resize(added.size());
  state_.names = std::make_shared<const std::vector<std::string>>(std::move(added));
}

}  // namespace rigcast
