#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rigcast::test {

std::filesystem::path source_dir();
std::filesystem::path program_path(std::string_view name);

// Real models with reference answers, kept outside the project: $RIGCAST_TEST_DATA, else
// ../shared/data beside the checkout.
std::filesystem::path data_dir();

#define SKIP_WITHOUT_DATA()                                  \
  if (!std::filesystem::exists(::rigcast::test::data_dir())) \
  GTEST_SKIP() << "no reference data at " << ::rigcast::test::data_dir()

std::string read_file(const std::filesystem::path& path);

// A fresh folder, removed with its content at the end of the scope.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Writes a file below it, making folders as needed, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace rigcast::test
