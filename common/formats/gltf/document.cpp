#include "formats/gltf_document.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "formats/text.h"
#include "model/limits.h"

// The JSON is looked at before tinygltf sees it: to name every file in one round, to name a
// required extension, and to smooth over the sound files that tinygltf would refuse.
namespace rigcast::formats {
namespace {

using Json = nlohmann::json;

struct GltfChunks {
  std::string_view json;
  std::string_view binary;
};

std::uint32_t glb_word(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof word > bytes.size()) refuse("it is cut short");
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

GltfChunks split_chunks(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {.json = text_of(bytes)};
  if (glb_word(bytes, 4) != 2) refuse("it is GLB version {}; only 2 is read", glb_word(bytes, 4));
  const std::size_t length = glb_word(bytes, 8);
  if (length > bytes.size()) refuse("it is cut short: {} of {} bytes", bytes.size(), length);
  GltfChunks chunks;
  for (std::size_t at = 12; at + 8 <= length;) {
    const std::size_t size = glb_word(bytes, at);
    const std::string_view type = bytes.substr(at + 4, 4);
    if (at + 8 + size > length) refuse("the chunk at byte {} runs past the end", at);
    if (type == "JSON" && chunks.json.empty()) chunks.json = bytes.substr(at + 8, size);
    if (type.starts_with("BIN") && chunks.binary.empty())
      chunks.binary = bytes.substr(at + 8, size);
    at += 8 + size;
  }
  if (chunks.json.empty()) refuse("it has no JSON chunk");
  return chunks;
}

// Writes 1.0 as 1, for tinygltf takes such an index for an absent one. Also bounds the depth, to
// which tinygltf recurses.
void settle_whole_numbers(Json& root) {
  constexpr int kMaxDepth = 128;
  std::vector<std::pair<Json*, int>> open{{&root, 1}};
  while (!open.empty()) {
    const auto [value, depth] = open.back();
    open.pop_back();
    if (depth > kMaxDepth) refuse("its JSON is nested more than {} deep", kMaxDepth);
    for (Json& child : *value) {
      if (child.is_structured()) open.emplace_back(&child, depth + 1);
      if (!child.is_number_float()) continue;
      const double number = child;
      if (number >= 0 && number <= kMaxMagnitude && number == std::floor(number)) {
        child = static_cast<std::uint64_t>(number);
      }
    }
  }
}

void require_supported(const Json& root) {
  const std::string version = root.value("/asset/version"_json_pointer, "");
  if (version.empty()) refuse("it is not glTF: it has no asset.version");
  if (!version.starts_with("2.")) refuse("it is glTF {}; only 2 is read", excerpt(version));
  for (const Json& extension : root.value("extensionsRequired", Json::array())) {
    if (extension != "KHR_mesh_quantization" && extension != "KHR_texture_transform" &&
        extension != "KHR_materials_unlit") {
      refuse("it requires the extension {}, which is not supported; export it without",
             excerpt(extension.get<std::string>()));
    }
  }
}

// tinygltf takes a value of the wrong type for an absent one, which would move a node in silence.
void require_typed_nodes(Json& root) {
  const auto numbers = [](const Json& value) {
    return value.is_array() && std::ranges::all_of(value, &Json::is_number);
  };
  for (const Json& node : root["nodes"]) {
    for (const char* key : {"translation", "rotation", "scale", "matrix", "weights", "children"}) {
      if (node.contains(key) && !numbers(node[key])) {
        refuse("a node's '{}' must be a list of numbers, not {}", key, excerpt(node[key].dump()));
      }
    }
    for (const char* key : {"mesh", "skin"}) {
      if (node.contains(key) && !node[key].is_number_unsigned()) {
        refuse("a node's '{}' must be an index, not {}", key, excerpt(node[key].dump()));
      }
    }
  }
}

// A channel without a node belongs to an optional extension, and is to be passed over.
void drop_foreign_channels(Json& root) {
  for (Json& animation : root["animations"]) {
    if (!animation.contains("channels")) continue;
    std::erase_if(animation["channels"].get_ref<Json::array_t&>(), [](const Json& channel) {
      return !channel.contains("/target/node"_json_pointer);
    });
  }
}

using GltfBuffers = std::map<std::string, std::string_view>;

// Renames each buffer that is not a data: URI to a key of the result. Nothing if one is awaited.
std::optional<GltfBuffers> gather_buffers(Json& root, std::string_view binary_chunk,
                                          const std::string& name, Sources& sources) {
  GltfBuffers buffers;
  bool waiting = false;
  for (Json& buffer : root["buffers"]) {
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
    const std::string key = std::to_string(buffers.size());
    buffers[key] = bytes.substr(0, length);
    buffer["uri"] = key;
  }
  return waiting ? std::nullopt : std::optional(buffers);
}

// Asks for the base colour images along with the buffers, which saves a round.
void ask_for_images(Json& root, const std::string& name, Sources& sources) {
  for (const Json& material : root["materials"]) {
    const int texture =
        material.value("/pbrMetallicRoughness/baseColorTexture/index"_json_pointer, -1);
    if (texture < 0) continue;
    const int image =
        root.value(Json::json_pointer(fmt::format("/textures/{}/source", texture)), -1);
    if (image < 0) continue;
    const std::string uri =
        root.value(Json::json_pointer(fmt::format("/images/{}/uri", image)), "");
    if (!uri.empty() && !uri.starts_with("data:")) {
      sources.want(resolve_name(name, percent_decoded(uri)), "texture");
    }
  }
}

tinygltf::Model load_model(const std::string& json, GltfBuffers& buffers) {
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(
      {.FileExists = [](const std::string& key,
                        void* all) { return static_cast<GltfBuffers*>(all)->contains(key); },
       .ExpandFilePath = [](const std::string& key, void*) { return key; },
       .ReadWholeFile =
           [](std::vector<unsigned char>* out, std::string*, const std::string& key, void* all) {
             const std::string_view bytes = static_cast<GltfBuffers*>(all)->at(key);
             out->assign(bytes.begin(), bytes.end());
             return true;
           },
       .WriteWholeFile = nullptr,
       .user_data = &buffers});
  loader.SetImageLoader(
      [](tinygltf::Image* image, int, std::string*, std::string*, int, int,
         const unsigned char* bytes, int size, void*) {
        // The range of a buffer view is yet to be checked.
        if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
        return true;
      },
      nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!loader.LoadASCIIFromString(&model, &error, &warning, json.data(),
                                  static_cast<unsigned>(json.size()), "")) {
    std::string_view lines = error;
    refuse("it is not sound glTF: {}", take_line(lines).substr(0, 200));
  }
  return model;
}

}  // namespace

std::optional<tinygltf::Model> parse_gltf(const std::string& name, std::string_view bytes,
                                          Sources& sources) {
  const GltfChunks chunks = split_chunks(bytes);
  try {
    Json root = Json::parse(chunks.json);
    if (!root.is_object()) refuse("it is not glTF: its JSON is not an object");
    settle_whole_numbers(root);
    require_supported(root);
    require_typed_nodes(root);
    drop_foreign_channels(root);
    std::optional<GltfBuffers> buffers = gather_buffers(root, chunks.binary, name, sources);
    if (buffers) return load_model(root.dump(), *buffers);
    ask_for_images(root, name, sources);
    return std::nullopt;
  } catch (const Json::exception& error) {
    // The text begins with an identifier in brackets.
    const std::string_view text = error.what();
    refuse("it is not sound glTF: {}", text.substr(text.find(']') + 2, 200));
  }
}

}  // namespace rigcast::formats
