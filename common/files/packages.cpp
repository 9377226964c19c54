#include "common/files/packages.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "common/files/xml_peek.h"

namespace rigcast::files {
namespace {

namespace fs = std::filesystem;

// A search path may be as wide as a home folder, so a search below one stops at these.
constexpr int kDeepestSearch = 12;
constexpr std::size_t kMostFoldersSearched = 20'000;

void append_search_path(const char* variable, const char* below, Packages::Folders& folders) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.push_back(fs::path(folder) / below);
  }
}

bool is_ignored_by_ros(const fs::path& folder) {
  return std::ranges::any_of(std::array{"CATKIN_IGNORE", "COLCON_IGNORE", "AMENT_IGNORE"},
                             [&](const char* marker) {
                               std::error_code ignored;
                               return fs::exists(folder / marker, ignored);
                             });
}

// In order, so that the same disk always gives the same answer.
Packages::Folders searched_subfolders(const fs::path& folder) {
  Packages::Folders found;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    std::error_code ignored;
    const fs::path& path = at->path();
    if (path.filename().string().starts_with('.') || !at->is_directory(ignored)) continue;
    if (!is_ignored_by_ros(path)) found.push_back(path);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

fs::path absolute_folder(const fs::path& folder) {
  const fs::path normal = fs::absolute(folder.empty() ? "." : folder).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

Packages::Packages(Folders search_paths) : search_paths_(std::move(search_paths)) {
  append_search_path("ROS_PACKAGE_PATH", "", search_paths_);
  append_search_path("AMENT_PREFIX_PATH", "share", search_paths_);
  append_search_path("GZ_SIM_RESOURCE_PATH", "", search_paths_);
  append_search_path("GAZEBO_MODEL_PATH", "", search_paths_);
  for (fs::path& path : search_paths_) path = absolute_folder(path);
}

const std::string& Packages::declared_name(const fs::path& folder) {
  const auto [entry, fresh] = declared_names_.try_emplace(folder);
  if (fresh) entry->second = xml_element_text(read_xml_start(folder / "package.xml"), "name");
  return entry->second;
}

// Breadth first, and as in ROS, not within a package.
const Packages::Index& Packages::index_below(const fs::path& root, int depth) {
  const auto [entry, fresh] = indexes_.try_emplace({root, depth});
  Index& index = entry->second;
  if (!fresh) return index;
  Index undeclared;
  std::set<fs::path> visited;  // Links may lead in a circle.
  std::vector<std::pair<fs::path, int>> open{{root, 0}};
  for (std::size_t next = 0; next < std::min(open.size(), kMostFoldersSearched); ++next) {
    const auto [folder, level] = open[next];
    std::error_code ignored;
    if (level == depth || !visited.insert(fs::canonical(folder, ignored)).second) continue;
    for (const fs::path& child : searched_subfolders(folder)) {
      if (const std::string& name = declared_name(child); !name.empty()) {
        index.emplace(name, child);
      } else {
        undeclared.emplace(child.filename().string(), child);
        open.emplace_back(child, level + 1);
      }
    }
  }
  index.merge(undeclared);
  return index;
}

void Packages::add_folders_at(const fs::path& root, const std::string& name, int depth,
                              Folders& folders) {
  if (root.filename() == name || declared_name(root) == name) folders.push_back(root);
  // Listing folders is slow, and needless once the package has been met.
  const auto is_declared = [&](const fs::path& folder) { return declared_name(folder) == name; };
  if (depth == 0 || std::ranges::any_of(folders, is_declared)) return;
  const auto [first, last] = index_below(root, depth).equal_range(name);
  std::transform(first, last, std::back_inserter(folders),
                 [](auto& entry) { return entry.second; });
}

Packages::Folders Packages::folders_of(const std::string& name,
                                       const std::set<fs::path>& model_folders) {
  Folders folders;
  for (const fs::path& path : search_paths_) {
    folders.push_back(path / name);
    add_folders_at(path, name, kDeepestSearch, folders);
  }
  // The model's own package comes before another copy that lies beside one of its folders.
  for (const int depth : {0, 1}) {
    for (const fs::path& start : model_folders) {
      for (fs::path above = start; above.has_relative_path(); above = above.parent_path()) {
        add_folders_at(above, name, depth, folders);
        std::error_code ignored;
        if (depth == 1 && fs::is_directory(above / name, ignored)) folders.push_back(above / name);
      }
    }
  }
  // A folder of this name that holds another package is the last resort.
  std::ranges::stable_partition(folders, [&](const fs::path& folder) {
    return declared_name(folder).empty() || declared_name(folder) == name;
  });
  return folders;
}

Packages::Folders Packages::nameless_search_paths() {
  Folders folders = search_paths_;
  std::erase_if(folders, [&](const fs::path& path) { return !declared_name(path).empty(); });
  return folders;
}

Packages::Folders Packages::bases_above(const fs::path& folder) {
  Folders bases;
  for (fs::path above = folder; above.has_relative_path() && bases.empty();
       above = above.parent_path()) {
    if (!declared_name(above).empty()) bases.push_back(above);
  }
  for (const fs::path& above : {folder.parent_path(), folder.parent_path().parent_path()}) {
    if (above.has_relative_path()) bases.push_back(above);
  }
  return bases;
}

}  // namespace rigcast::files
