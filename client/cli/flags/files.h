#pragma once

#include "client/cli/command.h"
#include "client/transfer.h"

// For commands that send model files.
namespace rigcast::cli {

inline Parameters file_parameters() {
  return {
      {"--package-path DIR...", "A package, or a folder with packages below it; may be repeated"}};
}

// For commands that may read a URDF.
inline Parameters import_parameters() {
  return file_parameters() +
         Parameters{{"--safety-limits", "URDF: narrow joint limits to those of safety_controller"},
                    {"--keep-gltf-axes", "URDF: do not turn glTF meshes from y up to z up"}};
}

inline client::FileOptions file_options(const Invocation& invocation) {
  const std::vector<std::string> paths = invocation.texts("--package-path");
  client::FileOptions options{.package_paths = {paths.begin(), paths.end()}};
  options.reading.set_safety_limits(invocation.has("--safety-limits"));
  options.reading.set_keep_gltf_axes(invocation.has("--keep-gltf-axes"));
  return options;
}

}  // namespace rigcast::cli
