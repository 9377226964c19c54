#include "viewer/launch/rig_names.h"

#include <fmt/format.h>

#include <system_error>

#include "client/xacro/xacro.h"

namespace rigcast::viewer {

namespace fs = std::filesystem;

// Each name that has been given is a link to its file.
std::string kept_rig_name(const fs::path& folder, const fs::path& file) {
  const fs::path links = folder / "files";
  fs::create_directories(links);
  const fs::path target = fs::canonical(file);
  const std::string stem = client::default_rig_name(file);
  std::string free_name;
  std::error_code ignored;
  for (int count = 1;; ++count) {
    std::string name = count == 1 ? stem : fmt::format("{} {}", stem, count);
    const fs::path link = links / (name + ".link");
    if (fs::read_symlink(link, ignored) == target) return name;
    if (free_name.empty() && !fs::exists(link, ignored)) free_name = name;
    if (!fs::is_symlink(link, ignored)) break;
  }
  fs::remove(links / (free_name + ".link"));
  fs::create_symlink(target, links / (free_name + ".link"));
  return free_name;
}

}  // namespace rigcast::viewer
