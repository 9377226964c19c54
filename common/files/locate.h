#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/packages.h"
#include "common/files/upload.h"

// The client's half of an import: finding on its own disk the files that an importer asks for.
namespace rigcast::files {

// With its dot, in lower case. Empty if there is none.
std::string extension_of(std::string_view name);

// Whether the name is that of a model, buffer or image. No other file is read because a model
// names it.
bool is_known_type(std::string_view name);
// Of those, whether it is a model or a mesh.
bool is_model_type(std::string_view name);

// Reads a file that the user named, of any type: only the server knows which it can import. Throws
// Error if it is absent or too large. An importer knows it by its file name, without the folder.
std::string read_model(const std::filesystem::path& path);

struct Location {
  std::optional<std::filesystem::path> path;
  std::vector<std::string> tried;  // If there is no path. Files that were passed over say why.
};

class Locator {
 public:
  // Relative names start at `folder`, the main file's. A package is looked for in `package_paths`
  // and those of the environment, then around `folder` and the models found so far.
  explicit Locator(const std::filesystem::path& folder,
                   std::vector<std::filesystem::path> package_paths = {});

  // If the main file is a symbolic link, its files are looked for from its target's folder too.
  void follow_link(const std::filesystem::path& main_file);

  Location find(const std::string& name);

  // Adds each name to `upload`: with its content, or as missing.
  void fetch(const std::vector<std::string>& names, Upload& upload);

 private:
  using Paths = std::vector<std::filesystem::path>;

  // Where the name says that its file is.
  Paths candidates(const std::string& name);
  // Where else a file may be that is not at `meant`, one of its name's candidates.
  Paths guesses(const std::string& name, const std::filesystem::path& meant);
  void guess_from_package_root(const std::filesystem::path& meant, Paths& paths);
  void guess_from_other_machine(const std::filesystem::path& meant, Paths& paths);
  Location locate(const std::string& name);

  std::filesystem::path folder_;
  std::optional<std::filesystem::path> linked_folder_;
  Packages packages_;
  std::set<std::filesystem::path> model_folders_;
  // Where folders turned out to be, so that a guessed mesh's buffers and textures are found too.
  std::map<std::filesystem::path, std::filesystem::path> moved_folders_;
};

}  // namespace rigcast::files
