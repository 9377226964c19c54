#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace rigcast {

// Unique names of one kind of thing, and the index of each.
class NameIndex {
 public:
  // `kind` is how messages call one of them, such as "joint". It must outlive the index.
  explicit NameIndex(std::string_view kind) : kind_(kind) {}

  void reserve(std::size_t count) { indices_.reserve(count); }

  // Throws if the name is taken.
  void add(const std::string& name, int index);

  // Replaces each index i with new_indices[i].
  void renumber(std::span<const int> new_indices);

  // -1 if there is none.
  [[nodiscard]] int find(const std::string& name) const;

  // Throws kNotFound if there is none: "no joint 'elbw'; did you mean 'elbow'?".
  [[nodiscard]] int at(const std::string& name) const;

 private:
  std::string_view kind_;
  std::unordered_map<std::string, int> indices_;
};

}  // namespace rigcast
