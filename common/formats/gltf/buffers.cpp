#include "common/formats/gltf/buffers.h"

#include <utility>

#include "common/formats/gltf/document.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats {

std::string GltfBuffers::add_file(std::string_view bytes) {
  std::string key = std::to_string(files_.size());
  files_[key] = bytes;
  return key;
}

bool GltfBuffers::gather(std::string_view binary_chunk, const std::set<std::size_t>& unneeded,
                         const std::string& name, Sources& sources) {
  bool waiting = false;
  std::size_t index = 0;
  for (Json& buffer : root_["buffers"]) {
    if (unneeded.contains(index++)) {
      // tinygltf refuses an empty one.
      buffer = {{"uri", add_file("-")}, {"byteLength", 1}};
      continue;
    }
    const std::string uri = buffer.value("uri", "");
    if (tinygltf::IsDataURI(uri)) continue;
    if (uri.starts_with("data:")) refuse("buffer {} is not base64 data", excerpt(uri));
    std::string_view bytes = binary_chunk;
    if (!uri.empty()) {
      const std::string* file = sources.require(resolve_name(name, percent_decoded(uri)), "buffer");
      waiting = waiting || file == nullptr;
      if (file == nullptr) continue;
      bytes = *file;
    }
    const auto length = buffer.at("byteLength").get<std::size_t>();
    if (length > bytes.size()) {
      refuse("{} has {} bytes, but its byteLength is {}",
             uri.empty() ? "the binary chunk" : "buffer " + excerpt(uri), bytes.size(), length);
    }
    buffer["uri"] = add_file(bytes.substr(0, length));
  }
  return !waiting;
}

std::string_view GltfBuffers::bytes_of(const Json& range) {
  Json& buffer = root_["buffers"].at(json_count(range, "buffer"));
  auto& uri = buffer.at("uri").get_ref<std::string&>();
  if (tinygltf::IsDataURI(uri)) {
    std::vector<unsigned char> decoded;
    std::string type;
    if (!tinygltf::DecodeDataURI(&decoded, type, uri, json_count(buffer, "byteLength"), true)) {
      refuse("buffer {} is not base64 data of its byteLength", excerpt(uri));
    }
    uri = add_file(owned_.emplace_back(decoded.begin(), decoded.end()));
  }
  const std::string_view bytes = files_.at(uri);
  const std::size_t offset = range.contains("byteOffset") ? json_count(range, "byteOffset") : 0;
  const std::size_t length = json_count(range, "byteLength");
  if (offset > bytes.size() || length > bytes.size() - offset) {
    refuse("its compressed data runs past the end of its buffer");
  }
  return bytes.substr(offset, length);
}

Json GltfBuffers::add(std::string bytes) {
  const std::string_view kept = owned_.emplace_back(std::move(bytes));
  Json& buffers = root_["buffers"];
  buffers.push_back({{"uri", add_file(kept)}, {"byteLength", kept.size()}});
  return {{"buffer", buffers.size() - 1}, {"byteOffset", 0U}, {"byteLength", kept.size()}};
}

}  // namespace rigcast::formats
