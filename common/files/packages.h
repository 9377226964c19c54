#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace rigcast::files {

// Absolute and normal, without a slash at its end.
std::filesystem::path absolute_folder(const std::filesystem::path& folder);

// Finds ROS packages and Gazebo models on this machine's disk, and remembers what it has seen.
// A package is named by its package.xml, or else by its folder.
class Packages {
 public:
  using Folders = std::vector<std::filesystem::path>;

  // `search_paths` come before those of the environment.
  explicit Packages(Folders search_paths);

  // The folders that may be the package, best first: in and below the search paths, then above
  // and beside the folders of some models. Not all of them exist.
  Folders folders_of(const std::string& name, const std::set<std::filesystem::path>& model_folders);

  // The search paths that have no package.xml. The user may mean one as a package's own folder.
  Folders nameless_search_paths();

  // Where the author of a model in `folder` may have meant relative paths to start: its package,
  // and the two folders above, in which PyBullet looks.
  Folders bases_above(const std::filesystem::path& folder);

 private:
  using Index = std::multimap<std::string, std::filesystem::path>;

  // Empty if the folder has no package.xml.
  const std::string& declared_name(const std::filesystem::path& folder);
  const Index& index_below(const std::filesystem::path& root, int depth);
  void add_folders_at(const std::filesystem::path& root, const std::string& name, int depth,
                      Folders& folders);

  Folders search_paths_;
  std::map<std::filesystem::path, std::string> declared_names_;
  std::map<std::pair<std::filesystem::path, int>, Index> indexes_;
};

}  // namespace rigcast::files
