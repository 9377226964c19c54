#pragma once

#include <functional>
#include <string_view>

#include "common/formats/mjcf/model.h"

namespace rigcast::formats::mjcf {

// An element of <equality>, <contact> or the like, as it applies in one scope.
class Entry {
 public:
  Entry(const Element& element, const Scope& scope, const Model& model)
      : element(element), scope(scope), model_(model) {}

  const Element& element;
  const Scope& scope;

  // The index of what the attribute names. If the scope has no such thing it is -1, and the entry
  // does not apply there; if the model has just the one scope, the entry is refused.
  int body(const char* attribute);
  int joint(const char* attribute) { return find(model_.joint_index, attribute); }
  int geom(const char* attribute) { return find(model_.geom_index, attribute); }
  int site(const char* attribute) { return find(model_.site_index, attribute); }

  // Whether all that has been looked up was found.
  [[nodiscard]] bool applies() const { return applies_; }

 private:
  int find(const NameIndex& names, const char* attribute);

  const Model& model_;
  bool applies_ = true;
};

// Visits each element of a section once for each scope of its model, since MuJoCo copies it for
// each replica or attachment that holds all that it names. Warns of those that apply in none.
void for_each_entry(const Model& model, std::string_view section, Reading& reading,
                    const std::function<void(Entry&)>& visit);

// Whether an equality holds when the model is loaded.
bool is_active(const Entry& equality);

}  // namespace rigcast::formats::mjcf
