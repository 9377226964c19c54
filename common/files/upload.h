#pragma once

#include <map>
#include <string>
#include <vector>

namespace rigcast::files {

// The files that a client has sent for one import. A name is the one that the importer asked for:
// a path relative to the main file's folder, or a package:// or file:// URI.
struct Upload {
  std::map<std::string, std::string> contents;
  // Files that were asked for and not sent, each with the paths that were tried.
  std::map<std::string, std::vector<std::string>> missing;
};

}  // namespace rigcast::files
