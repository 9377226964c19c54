#pragma once

#include <filesystem>

namespace rigcast::files {

// `file`, unless it is examples/NAME and is found only among the examples that were installed with
// this program. So the manual's commands work in any folder.
std::filesystem::path or_installed_example(const std::filesystem::path& file);

}  // namespace rigcast::files
