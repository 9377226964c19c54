#pragma once

#include <filesystem>

namespace rigcast::store {

// A data folder, created if need be, that no other server may open while this lives. The kernel
// holds the lock, so it ends with the process however that ends.
class Folder {
 public:
  explicit Folder(const std::filesystem::path& path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  // Absolute, so that SQLite cannot take it for a URI.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace rigcast::store
