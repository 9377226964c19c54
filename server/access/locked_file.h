#pragma once

#include <filesystem>
#include <string_view>

namespace rigcast::access {

// Readers see all the old content or all the new, and after a power cut the new. The file keeps
// its owner and permissions; a new one is private.
void replace_file(const std::filesystem::path& file, std::string_view content);

// The sole right to rewrite a file, so that of two commands run at once neither undoes the other.
class LockedFile {
 public:
  // Waits for any other holder. The file need not exist, but its folder must.
  explicit LockedFile(const std::filesystem::path& file);
  ~LockedFile();
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;

  [[nodiscard]] bool exists() const;

  void replace(std::string_view content) const;

 private:
  std::filesystem::path file_;
  // The lock is on the folder, since replace() gives the file a new inode.
  int folder_ = -1;
};

}  // namespace rigcast::access
