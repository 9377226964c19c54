#include "tests/support/paths.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace rigcast::test {

namespace fs = std::filesystem;

fs::path source_dir() { return RIGCAST_SOURCE_DIR; }

fs::path program_path(std::string_view name) { return fs::path(RIGCAST_BINARY_DIR) / "bin" / name; }

fs::path data_dir() {
  const char* given = std::getenv("RIGCAST_TEST_DATA");
  return given != nullptr ? fs::path(given) : source_dir().parent_path() / "shared" / "data";
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "rigcast-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace rigcast::test
