#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/upload.h"

// The client's half of an import: finding on its own disk the files that an importer asks for.
namespace rigcast::files {

// With its dot, in lower case. Empty if there is none.
std::string extension_of(std::string_view name);

// Whether the name is that of a model, buffer or image. No other file is read because a model
// names it.
bool is_known_type(std::string_view name);

// Reads a file that the user named, of any type: only the server knows which it can import. Throws
// Error if it is absent or too large. An importer knows it by its file name, without the folder.
std::string read_model(const std::filesystem::path& path);

struct Location {
  std::optional<std::filesystem::path> path;
  std::vector<std::string> tried;  // If there is no path. Files that were passed over say why.
};

class Locator {
 public:
  // Relative names start at `folder`, the main file's. A package is looked for in each of
  // `package_paths`, ROS_PACKAGE_PATH and AMENT_PREFIX_PATH, then among the folders above `folder`
  // and above the models found so far.
  explicit Locator(const std::filesystem::path& folder,
                   std::vector<std::filesystem::path> package_paths = {});

  Location find(const std::string& name);

  // Adds each name to `upload`: with its content, or as missing.
  void fetch(const std::vector<std::string>& names, Upload& upload);

 private:
  [[nodiscard]] std::vector<std::filesystem::path> candidates(const std::string& name) const;
  [[nodiscard]] std::vector<std::filesystem::path> package_folders(const std::string& name) const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> package_paths_;
  std::set<std::filesystem::path> model_folders_;
};

}  // namespace rigcast::files
