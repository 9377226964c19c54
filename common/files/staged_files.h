#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace rigcast::files {

// Throws Error unless the file's folder exists, and the file is absent or may be replaced.
void require_writable(const std::filesystem::path& path);

// Files that appear whole or not at all. Each is written under a hidden name beside its place, and
// whatever has not been committed is removed at the end of the scope. Failures throw Error.
class StagedFiles {
 public:
  StagedFiles() = default;
  ~StagedFiles();
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;

  // Makes the file's folder, but none above it, if need be. A link is followed.
  void add(const std::filesystem::path& path, std::string_view bytes);

  // Puts them in place, in the order that they were added.
  void commit();

 private:
  struct Staged {
    std::filesystem::path hidden;
    std::filesystem::path place;
  };

  std::vector<Staged> staged_;
  std::vector<std::filesystem::path> new_folders_;
};

}  // namespace rigcast::files
