#include "common/files/locate.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <iterator>
#include <numeric>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/files/xml_peek.h"
#include "common/model/limits.h"

namespace rigcast::files {
namespace {

namespace fs = std::filesystem;

// The types that a model may name. The list is the client's own, so that neither a model nor a
// server can make it send a private file.
constexpr auto kSceneTypes =
    std::to_array<std::string_view>({".rig", ".urdf", ".xacro", ".xml", ".mjcf", ".bvh"});
constexpr auto kMeshTypes = std::to_array<std::string_view>(
    {".gltf", ".glb", ".vrm", ".fbx", ".stl", ".dae", ".obj", ".ply", ".msh"});
constexpr auto kImageTypes =
    std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".gif"});
constexpr auto kResourceTypes =
    std::to_array<std::string_view>({".rigmesh", ".mtl", ".bin", ".glbin", ".glbuf"});
// Many programs keep their settings and passwords in XML, so such a file must show itself a model.
constexpr auto kXmlTypes = std::to_array<std::string_view>({".xml", ".mjcf"});
// MuJoCo takes any root in an included file. Tags such as <default> or <contact> could be anyone's.
constexpr auto kModelRoots =
    std::to_array<std::string_view>({"mujoco", "mujocoinclude", "robot", "worldbody", "body",
                                     "actuator", "tendon", "equality", "keyframe"});

constexpr std::string_view kPackageScheme = "package://";
constexpr std::string_view kFileScheme = "file://";

bool has_type(std::string_view name, const auto& types) {
  return std::ranges::find(types, extension_of(name)) != types.end();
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

// The same for a file that a model names. `target` is where any links lead.
std::string why_not_followed(const std::string& name, const fs::path& target) {
  // A link must not pass off a private file as a texture.
  if (!is_known_type(target.string())) return "a link to another type of file";
  if (std::string reason = why_unreadable(target); !reason.empty()) return reason;
  if (!has_type(name, kXmlTypes) && !has_type(target.string(), kXmlTypes)) return "";
  const bool is_model = std::ranges::count(kModelRoots, xml_root_tag(read_xml_start(target))) > 0;
  return is_model ? ""
                  : "its outermost element is not <mujoco>, <robot> or a tag typical of MJCF; if "
                    "it is a piece of MJCF, rename that element to <mujocoinclude>";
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

// Empty unless just one entry of the folder has the name, in any case.
fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  std::vector<fs::path> matches;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (equal_ignoring_case(entry.path().filename().string(), name.string())) {
      matches.push_back(entry.path());
    }
  }
  return matches.size() == 1 ? matches.front() : fs::path();
}

// Models made on Windows and macOS often spell a path in another case than the disk does.
fs::path with_case_on_disk(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  fs::path found;
  for (const fs::path& part : path) {
    found = fs::exists(found / part, error) ? found / part : entry_in_any_case(found, part);
    if (found.empty()) return path;
  }
  return found;
}

// Gives `location` the path if its file may be sent. If it is there but may not, notes why.
// Returns whether it is there.
bool try_path(const std::string& name, const fs::path& candidate, Location& location) {
  std::error_code error;
  const fs::path path = with_case_on_disk(candidate);
  const fs::path target = fs::canonical(path, error);
  if (error) return false;
  if (const std::string reason = why_not_followed(name, target); !reason.empty()) {
    location.tried.push_back(fmt::format("{} ({})", path.lexically_normal().string(), reason));
  } else {
    location = {.path = path};
  }
  return true;
}

// The package that a package:// name starts with, and the path within it.
std::pair<std::string, fs::path> split_package_name(const std::string& name) {
  const fs::path whole = fs::path(name.substr(kPackageScheme.size())).relative_path();
  if (whole.empty()) return {};
  return {whole.begin()->string(), whole.lexically_relative(*whole.begin())};
}

}  // namespace

std::string extension_of(std::string_view name) {
  return lower_case(fs::path(name).extension().string());
}

bool is_known_type(std::string_view name) {
  return name.find('\0') == std::string_view::npos &&
         (is_model_type(name) || has_type(name, kImageTypes) || has_type(name, kResourceTypes));
}

bool is_model_type(std::string_view name) {
  return has_type(name, kSceneTypes) || has_type(name, kMeshTypes);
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
      packages_(std::move(package_paths)),
      model_folders_{folder_} {}

void Locator::follow_link(const fs::path& main_file) {
  std::error_code error;
  if (!fs::is_symlink(main_file, error)) return;
  const fs::path folder = fs::canonical(main_file, error).parent_path();
  if (!error && model_folders_.insert(folder).second) linked_folder_ = folder;
}

Locator::Paths Locator::candidates(const std::string& name) {
  if (name.starts_with(kFileScheme)) return {folder_ / name.substr(kFileScheme.size())};
  if (!name.starts_with(kPackageScheme)) {
    return linked_folder_ ? Paths{folder_ / name, *linked_folder_ / name} : Paths{folder_ / name};
  }

  const auto [package, inside] = split_package_name(name);
  if (package.empty()) return {};
  Paths folders = packages_.folders_of(package, model_folders_);
  // Exporters that know no packages write package://meshes/arm.stl for meshes/arm.stl.
  folders.push_back(folder_ / package);
  Paths paths;
  for (const fs::path& folder : folders) {
    const fs::path path = inside == "." ? folder : folder / inside;
    if (std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
  }
  return paths;
}

void Locator::guess_from_package_root(const fs::path& meant, Paths& paths) {
  for (const fs::path& folder : model_folders_) {
    const fs::path written = meant.lexically_relative(folder);
    if (written.empty() || *written.begin() == "..") continue;
    for (const fs::path& base : packages_.bases_above(folder)) paths.push_back(base / written);
  }
}

// The longest end of the path comes first, for it is the least likely to match by chance.
void Locator::guess_from_other_machine(const fs::path& meant, Paths& paths) {
  constexpr std::ptrdiff_t kLongestEnd = 16;
  const fs::path whole = meant.relative_path();
  const Paths parts(whole.begin(), whole.end());
  for (auto first = parts.end() - std::min(std::ssize(parts), kLongestEnd); first != parts.end();
       ++first) {
    const fs::path end = std::accumulate(first + 1, parts.end(), *first, std::divides());
    if (first + 1 != parts.end()) {
      std::ranges::copy(candidates(std::string(kPackageScheme) + end.string()),
                        std::back_inserter(paths));
    }
    for (const fs::path& folder : model_folders_) {
      paths.push_back(folder / end);
      guess_from_package_root(folder / end, paths);
    }
  }
}

Locator::Paths Locator::guesses(const std::string& name, const fs::path& meant) {
  Paths paths;
  for (const auto& [from, to] : moved_folders_) {
    const fs::path way = meant.lexically_relative(from);
    if (!way.string().starts_with("../../")) paths.push_back(to / way);
  }
  // A buffer, material library or part of the right name may well be another model's.
  if (has_type(name, kMeshTypes) || has_type(name, kImageTypes)) {
    guess_from_package_root(meant, paths);
    std::error_code ignored;
    if (name.starts_with(kFileScheme) && !fs::exists(meant.parent_path(), ignored)) {
      guess_from_other_machine(meant, paths);
    }
  }
  if (name.starts_with(kPackageScheme)) {
    const fs::path inside = split_package_name(name).second;
    for (const fs::path& path : packages_.nameless_search_paths()) paths.push_back(path / inside);
  }
  return paths;
}

Location Locator::locate(const std::string& name) {
  Location location;
  Paths absent;
  for (const fs::path& candidate : candidates(name)) {
    if (!try_path(name, candidate, location)) {
      location.tried.push_back(absent.emplace_back(candidate.lexically_normal()).string());
    }
    if (location.path) return location;
  }
  for (const fs::path& meant : absent) {
    for (const fs::path& guess : guesses(name, meant)) {
      Location guessed;
      try_path(name, guess.lexically_normal(), guessed);
      if (!guessed.path) continue;
      if (has_type(name, kMeshTypes)) {
        moved_folders_.try_emplace(meant.parent_path(), guessed.path->parent_path());
      }
      return guessed;
    }
  }
  return location;
}

Location Locator::find(const std::string& name) {
  if (!is_known_type(name)) return {.tried = {name + " (not a model, buffer or image type)"}};
  Location location = locate(name);
  if (location.path && has_type(name, kSceneTypes)) {
    model_folders_.insert(absolute_folder(location.path->parent_path()));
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
