#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "common/base/error.h"

namespace rigcast::wire {

// Pairs of a wire value and its meaning. Where several have one meaning, the first is written.
template <class Wire, class Model, std::size_t kCount>
using EnumTable = std::array<std::pair<Wire, Model>, kCount>;

// Proto3 lets any number through, so one from a newer client is refused here.
template <class Wire, class Model, std::size_t kCount>
Model read_enum(const EnumTable<Wire, Model, kCount>& table, Wire value, std::string_view what) {
  const auto found = std::ranges::find(table, value, &std::pair<Wire, Model>::first);
  if (found == table.end()) refuse("{} is not a known {}", static_cast<int>(value), what);
  return found->second;
}

template <class Wire, class Model, std::size_t kCount>
Wire write_enum(const EnumTable<Wire, Model, kCount>& table, Model value) {
  return std::ranges::find(table, value, &std::pair<Wire, Model>::second)->first;
}

}  // namespace rigcast::wire
