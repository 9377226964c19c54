#include "common/formats/reading/unique_names.h"

namespace rigcast::formats {

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  while (!reserve(name)) name = wanted + "_" + std::to_string(++last_suffix_[wanted]);
  return name;
}

std::vector<std::string> names_by_index(std::vector<std::string> names,
                                        const std::string& unnamed_prefix) {
  // The file's own names go first, so that a made-up name never displaces one.
  UniqueNames unique;
  std::vector<std::size_t> to_name;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() || !unique.reserve(names[i])) to_name.push_back(i);
  }
  for (const std::size_t i : to_name) {
    const std::string stem = names[i].empty() ? unnamed_prefix : names[i] + "_";
    names[i] = unique.take(stem + std::to_string(i));
  }
  return names;
}

}  // namespace rigcast::formats
