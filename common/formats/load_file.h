#pragma once

#include <filesystem>
#include <vector>

#include "common/formats/import.h"

namespace rigcast::formats {

// Imports a model on this machine's disk, with the files that it names, in this process.
// `needed` is empty in the result. compile(load_file(path).rig) gives a skeleton.
Imported load_file(const std::filesystem::path& path,
                   const std::vector<std::filesystem::path>& package_paths = {});

}  // namespace rigcast::formats
