#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace rigcast::formats {

class UniqueNames {
 public:
  // Whether the name was free. It is taken from now on.
  bool reserve(const std::string& name) { return last_suffix_.try_emplace(name, 1).second; }

  // Takes `wanted` if it is free, else the first free one of wanted_2, wanted_3, ...
  std::string take(const std::string& wanted);

 private:
  std::unordered_map<std::string, int> last_suffix_;
};

// Names for a file's list of things. The first to bear a name keeps it, later ones become
// <name>_<index>, and those without one <unnamed_prefix><index>.
std::vector<std::string> names_by_index(std::vector<std::string> names,
                                        const std::string& unnamed_prefix);

}  // namespace rigcast::formats
