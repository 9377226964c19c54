#include "common/formats/mjcf/constraints/entries.h"

#include <set>

namespace rigcast::formats::mjcf {

int Entry::body(const char* attribute) {
  return element.required_text(attribute) == "world" ? kWorld : find(model_.body_index, attribute);
}

int Entry::find(const NameIndex& names, const char* attribute) {
  const std::string name = scope.full_name(element.required_text(attribute));
  if (model_.scopes.size() > 1 || model_.lacks_bodies) {
    const int index = names.find(name);
    applies_ = applies_ && index >= 0;
    return index;
  }
  try {
    return names.at(name);
  } catch (const Error& error) {
    element.reject("{}", error.what());
  }
}

void for_each_entry(const Model& model, std::string_view section, Reading& reading,
                    const std::function<void(Entry&)>& visit) {
  constexpr std::size_t kMaxVisits = 4 * kMaxElements;
  std::size_t visits = 0;
  for (const Scope& scope : model.scopes) {
    const Document& document = *scope.description->document;
    for (const Element* element : document.entries(section)) visits += 1 + element->children.size();
    if (visits > kMaxVisits) {
      document.sections(section).front()->reject(
          "over all replicas it expands to more than {} elements, which is the limit", kMaxVisits);
    }
  }
  std::set<const Element*> applied;
  for (const Scope& scope : model.scopes) {
    for (const Element* element : scope.description->document->entries(section)) {
      Entry entry(*element, scope, model);
      visit(entry);
      if (entry.applies()) applied.insert(element);
    }
  }
  for (const Scope& scope : model.scopes) {
    if (scope.is_replica) continue;
    for (const Element* element : scope.description->document->entries(section)) {
      if (applied.contains(element)) continue;
      reading.warn(*element, "constraints are left out where no one copy has all that they name");
    }
  }
}

bool is_active(const Entry& equality) {
  const DefaultClass& defaults = equality.scope.description->defaults.of(equality.element);
  return equality.element.flag("active", defaults.equality_is_active);
}

}  // namespace rigcast::formats::mjcf
