#include "common/files/locate.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/model/limits.h"

namespace rigcast::files {
namespace {

namespace fs = std::filesystem;

// The types that a model may name. The list is the client's own, so that neither a model nor a
// server can make it send a private file.
constexpr auto kSceneTypes =
    std::to_array<std::string_view>({".rig", ".urdf", ".xacro", ".gltf", ".glb", ".bvh"});
constexpr auto kMeshTypes = std::to_array<std::string_view>({".stl", ".dae", ".obj", ".ply"});
constexpr auto kResourceTypes =
    std::to_array<std::string_view>({".rigmesh", ".mtl", ".bin", ".glbin", ".glbuf", ".png", ".jpg",
                                     ".jpeg", ".tga", ".bmp", ".gif"});

constexpr std::string_view kPackageScheme = "package://";
constexpr std::string_view kFileScheme = "file://";

bool has_type(std::string_view name, const auto& types) {
  return std::ranges::find(types, extension_of(name)) != types.end();
}

std::vector<fs::path> search_path(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

fs::path absolute_folder(const fs::path& folder) {
  const fs::path normal = fs::absolute(folder.empty() ? "." : folder).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

// Why a file that exists is not to be read. Empty if it may be.
std::string why_unreadable(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return "not a regular file";
  if (fs::file_size(path, error) > kMaxFileBytes) {
    return fmt::format("larger than the limit of {} MiB", kMaxFileBytes >> 20);
  }
  if (!std::ifstream(path)) return "no permission to read it";
  return "";
}

std::string read_whole(const fs::path& path) {
  std::ifstream stream(path, std::ios::binary);
  std::error_code error;
  const auto size = fs::file_size(path, error);
  std::string content(error ? 0 : size, '\0');
  if (error || !stream.read(content.data(), static_cast<std::streamsize>(content.size()))) {
    refuse("cannot read '{}'", path.string());
  }
  return content;
}

// Models made on Windows and macOS often spell a file's name in another case than the disk does.
fs::path with_case_on_disk(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  std::vector<fs::path> matches;
  for (const auto& entry : fs::directory_iterator(path.parent_path(), error)) {
    if (equal_ignoring_case(entry.path().filename().string(), path.filename().string())) {
      matches.push_back(entry.path());
    }
  }
  return matches.size() == 1 ? matches.front() : path;
}

}  // namespace

std::string extension_of(std::string_view name) {
  return lower_case(fs::path(name).extension().string());
}

bool is_known_type(std::string_view name) {
  return name.find('\0') == std::string_view::npos &&
         (has_type(name, kSceneTypes) || has_type(name, kMeshTypes) ||
          has_type(name, kResourceTypes));
}

std::string read_model(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) fail(ErrorCode::kNotFound, "no file '{}'", path.string());
  if (const std::string reason = why_unreadable(path); !reason.empty()) {
    refuse("cannot load '{}': {}", path.string(), reason);
  }
  return read_whole(path);
}

Locator::Locator(const fs::path& folder, std::vector<fs::path> package_paths)
    : folder_(absolute_folder(folder)),
      package_paths_(std::move(package_paths)),
      model_folders_{folder_} {
  for (const fs::path& path : search_path("ROS_PACKAGE_PATH")) package_paths_.push_back(path);
  for (const fs::path& path : search_path("AMENT_PREFIX_PATH")) {
    package_paths_.push_back(path / "share");
  }
  for (fs::path& path : package_paths_) path = absolute_folder(path);
}

std::vector<fs::path> Locator::package_folders(const std::string& name) const {
  std::vector<fs::path> folders;
  for (const fs::path& path : package_paths_) {
    folders.push_back(path / name);
    if (path.filename() == name) folders.push_back(path);
  }
  std::error_code error;
  for (const fs::path& start : model_folders_) {
    for (fs::path above = start; above.has_relative_path(); above = above.parent_path()) {
      if (above.filename() == name) {
        folders.push_back(above);
      } else if (fs::is_directory(above / name, error)) {
        folders.push_back(above / name);  // Another package of the same workspace.
      }
    }
  }
  // Exporters that know no packages write package://meshes/arm.stl for meshes/arm.stl.
  folders.push_back(folder_ / name);
  return folders;
}

std::vector<fs::path> Locator::candidates(const std::string& name) const {
  if (name.starts_with(kFileScheme)) return {folder_ / name.substr(kFileScheme.size())};
  if (!name.starts_with(kPackageScheme)) return {folder_ / name};

  const fs::path whole = fs::path(name.substr(kPackageScheme.size())).relative_path();
  if (whole.empty()) return {};
  const fs::path package = *whole.begin();
  const fs::path inside = whole.lexically_relative(package);
  std::vector<fs::path> paths;
  for (const fs::path& folder : package_folders(package.string())) {
    const fs::path path = inside == "." ? folder : folder / inside;
    if (std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
  }
  return paths;
}

Location Locator::find(const std::string& name) {
  if (!is_known_type(name)) return {.tried = {name + " (not a model, buffer or image type)"}};
  Location location;
  for (const fs::path& candidate : candidates(name)) {
    std::error_code error;
    const fs::path path = with_case_on_disk(candidate);
    const fs::path target = fs::canonical(path, error);
    if (error) {
      location.tried.push_back(path.lexically_normal().string());
      continue;
    }
    // A link must not pass off a private file as a texture.
    const std::string reason =
        is_known_type(target.string()) ? why_unreadable(target) : "a link to another type of file";
    if (reason.empty()) {
      if (has_type(name, kSceneTypes)) model_folders_.insert(absolute_folder(path.parent_path()));
      return {.path = path};
    }
    location.tried.push_back(fmt::format("{} ({})", path.lexically_normal().string(), reason));
  }
  return location;
}

void Locator::fetch(const std::vector<std::string>& names, Upload& upload) {
  for (const std::string& name : names) {
    Location location = find(name);
    if (location.path) {
      upload.contents[name] = read_whole(*location.path);
    } else {
      upload.missing[name] = std::move(location.tried);
    }
  }
}

}  // namespace rigcast::files
