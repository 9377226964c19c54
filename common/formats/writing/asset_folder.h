#pragma once

#include <map>
#include <string>
#include <string_view>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// The folder of meshes and textures beside an export's main file. Names hold a hash of the content,
// so that writing the folder never spoils an earlier export that shares it.
class AssetFolder {
 public:
  explicit AssetFolder(ExportJob& job) : job_(job) {}

  // Each returns the file's path from the main file, and writes equal content once. The file is
  // named after `source_file`, or if that is empty after `fallback`.
  std::string add(const std::string& source_file, std::string_view fallback, std::string bytes,
                  const std::string& extension);
  std::string add(const Asset<Image>& image);

 private:
  ExportJob& job_;
  std::map<std::string, std::string> by_content_;
};

}  // namespace rigcast::formats
