#pragma once

#include <filesystem>
#include <string>

namespace rigcast::viewer {

// The name of a file's rig on the server that keeps its work in `folder`. It is the file's stem, or
// "stem 2" and so on while that belongs to another file that still exists.
std::string kept_rig_name(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace rigcast::viewer
