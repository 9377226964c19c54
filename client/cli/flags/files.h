#pragma once

#include "client/cli/command.h"
#include "client/transfer.h"

// For commands that send model files.
namespace rigcast::cli {

inline Parameters file_parameters() {
  return {{"--package-path DIR...", "Where to look for package:// files; may be repeated"}};
}

inline client::FileOptions file_options(const Invocation& invocation) {
  const std::vector<std::string> paths = invocation.texts("--package-path");
  return {.package_paths = {paths.begin(), paths.end()}};
}

}  // namespace rigcast::cli
