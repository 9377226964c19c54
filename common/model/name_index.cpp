#include "common/model/name_index.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <tuple>
#include <vector>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast {
namespace {

constexpr std::size_t kMaxTypos = 2;
constexpr std::size_t kMaxSuggestedBytes = 80;  // Keeps the search over a huge rig short.

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

// Levenshtein distance, ignoring case, or anything above kMaxTypos once it is known to be.
std::size_t count_typos(std::string_view a, std::string_view b) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > kMaxTypos) return kMaxTypos + 1;
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
    if (std::ranges::min(row) > kMaxTypos) return kMaxTypos + 1;
  }
  return row.back();
}

// The name with the fewest typos, else the shortest that holds the given one, else "".
std::string_view nearest_name(std::string_view given,
                              const std::unordered_map<std::string, int>& names) {
  if (given.empty() || given.size() > kMaxSuggestedBytes) return {};
  std::tuple<std::size_t, std::size_t, std::string_view> best{kMaxTypos + 2, 0, {}};
  for (const auto& [name, index] : names) {
    const std::size_t typos = count_typos(given, name);
    if (typos <= kMaxTypos && typos < given.size()) {
      best = std::min(best, {typos, name.size(), name});
    } else if (name.find(given) != std::string::npos) {
      best = std::min(best, {kMaxTypos + 1, name.size(), name});
    }
  }
  return std::get<2>(best);
}

}  // namespace

void NameIndex::add(const std::string& name, int index) {
  if (!indices_.emplace(name, index).second) {
    refuse("more than one {} is named '{}'", kind_, name);
  }
}

void NameIndex::renumber(std::span<const int> new_indices) {
  for (auto& [name, index] : indices_) index = new_indices[index];
}

int NameIndex::find(const std::string& name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? -1 : found->second;
}

int NameIndex::at(const std::string& name) const {
  const int index = find(name);
  if (index >= 0) return index;
  if (name.size() > kMaxNameBytes) fail(ErrorCode::kNotFound, "no {} has so long a name", kind_);
  const std::string_view nearest = nearest_name(name, indices_);
  if (nearest.empty()) fail(ErrorCode::kNotFound, "no {} '{}'", kind_, name);
  fail(ErrorCode::kNotFound, "no {} '{}'; did you mean '{}'?", kind_, name, nearest);
}

}  // namespace rigcast
