#include "common/files/examples.h"

#include <system_error>

namespace rigcast::files {

std::filesystem::path or_installed_example(const std::filesystem::path& file) {
  std::error_code ignored;
  if (file.empty() || *file.begin() != "examples" || std::filesystem::exists(file, ignored)) {
    return file;
  }
  const auto programs = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  const auto installed = (programs / RIGCAST_DATA_FROM_PROGRAMS / file).lexically_normal();
  return std::filesystem::exists(installed, ignored) ? installed : file;
}

}  // namespace rigcast::files
