#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "common/formats/gltf/json.h"
#include "common/formats/reading/sources.h"

namespace rigcast::formats {

// The bytes of a file's buffers, before tinygltf has seen it. Each buffer that is not a data: URI
// is renamed in the JSON to a key of files().
class GltfBuffers {
 public:
  using Files = std::map<std::string, std::string_view>;

  explicit GltfBuffers(Json& root) : root_(root) {}

  // False while a file is awaited. The `unneeded` buffers are not looked for.
  bool gather(std::string_view binary_chunk, const std::set<std::size_t>& unneeded,
              const std::string& name, Sources& sources);

  // Those that an object gives by its `buffer`, `byteOffset` and `byteLength`.
  std::string_view bytes_of(const Json& range);

  // Adds a buffer, and returns the range that covers it. There must be at least one byte.
  Json add(std::string bytes);

  Files& files() { return files_; }

 private:
  std::string add_file(std::string_view bytes);

  Json& root_;
  Files files_;
  std::deque<std::string> owned_;
};

}  // namespace rigcast::formats
