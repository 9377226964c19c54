#include "common/formats/gltf/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "common/formats/gltf/extensions/compression.h"
#include "common/formats/gltf/extensions/shading.h"
#include "common/formats/gltf/json.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

// The JSON is looked at before tinygltf sees it: to name every file in one round, to name a
// required extension, to decode what is compressed, and to smooth over the sound files that
// tinygltf would refuse.
namespace rigcast::formats {
namespace {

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

// tinygltf would drop the nulls and empty lists in extras and cut their integers to 32 bits, so it
// is given their text instead. Extras that say nothing are removed.
void turn_extras_into_text(Json& object) {
  const auto extras = object.find("extras");
  if (extras == object.end()) return;
  if (extras->is_null() || *extras == Json::object()) {
    object.erase(extras);
  } else {
    *extras = extras->dump();
  }
}

// Also writes 1.0 as 1 outside extras, for tinygltf takes such an index for an absent one.
void adapt_values(Json& root) {
  if (json_depth(root) > kMaxJsonDepth)
    refuse("its JSON is nested more than {} deep", kMaxJsonDepth);
  for (std::vector<Json*> open{&root}; !open.empty();) {
    Json& value = *open.back();
    open.pop_back();
    turn_extras_into_text(value);
    for (Json& child : value) {
      if (child.is_structured()) open.push_back(&child);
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
  for (const Json& entry : root.value("extensionsRequired", Json::array())) {
    const auto extension = entry.get<std::string>();
    if (std::ranges::count(kGltfExtensions, extension) > 0 || is_shading_extension(extension)) {
      continue;
    }
    refuse("it requires the extension {}, which is not supported; {}", excerpt(extension),
           extension == "KHR_meshopt_compression"
               ? "compress it with EXT_meshopt_compression or Draco instead"
               : "export it without");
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

// A KHR_animation_pointer to a node's transform or weights says what a plain channel can.
void resolve_pointer(Json& channel) {
  const std::string pointer =
      channel.value("/target/extensions/KHR_animation_pointer/pointer"_json_pointer, "");
  constexpr std::string_view kNodes = "/nodes/";
  if (!pointer.starts_with(kNodes)) return;
  const char* const end = pointer.data() + pointer.size();
  int node = 0;
  const auto [rest, error] = std::from_chars(pointer.data() + kNodes.size(), end, node);
  if (error != std::errc() || rest == end || *rest != '/') return;
  channel["target"] = {{"node", node}, {"path", std::string(rest + 1, end)}};
}

// A channel without a node belongs to an optional extension, and is to be passed over.
void drop_foreign_channels(Json& root, const std::string& name, Sources& sources) {
  for (Json& animation : root["animations"]) {
    if (!animation.contains("channels")) continue;
    auto& channels = animation["channels"].get_ref<Json::array_t&>();
    for (Json& channel : channels) resolve_pointer(channel);
    const auto is_foreign = [](const Json& channel) {
      return !channel.contains("/target/node"_json_pointer);
    };
    if (std::erase_if(channels, is_foreign) > 0) {
      sources.warn(fmt::format("file '{}': animation of anything but nodes is left out", name));
    }
  }
}

void ask_for_image(const Json& root, int texture, const std::string& name, Sources& sources) {
  if (texture < 0) return;
  const int image = root.value(Json::json_pointer(fmt::format("/textures/{}/source", texture)), -1);
  if (image < 0) return;
  const std::string uri = root.value(Json::json_pointer(fmt::format("/images/{}/uri", image)), "");
  if (!uri.empty() && !uri.starts_with("data:")) {
    sources.want(resolve_name(name, percent_decoded(uri)), "texture");
  }
}

// Asks for the materials' images along with the buffers, which saves a round.
void ask_for_images(Json& root, const std::string& name, Sources& sources) {
  for (const Json& material : root["materials"]) {
    for (const char* index :
         {"/pbrMetallicRoughness/baseColorTexture/index",
          "/pbrMetallicRoughness/metallicRoughnessTexture/index", "/normalTexture/index",
          "/occlusionTexture/index", "/emissiveTexture/index"}) {
      ask_for_image(root, material.value(Json::json_pointer(index), -1), name, sources);
    }
  }
}

// Makes `buffers` the only files that tinygltf can see. From 2.8.23 it keeps the real file system
// unless every callback is given, and its later versions have one more callback; this is a template
// so that it compiles with either.
template <class Callbacks = tinygltf::FsCallbacks>
void replace_file_system(tinygltf::TinyGLTF& loader, GltfBuffers::Files& buffers) {
  Callbacks callbacks{};
  callbacks.user_data = &buffers;
  callbacks.FileExists = [](const std::string& key, void* all) {
    return static_cast<GltfBuffers::Files*>(all)->contains(key);
  };
  callbacks.ExpandFilePath = [](const std::string& key, void*) { return key; };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*,
                               const std::string& key, void* all) {
    const std::string_view bytes = static_cast<GltfBuffers::Files*>(all)->at(key);
    out->assign(bytes.begin(), bytes.end());
    return true;
  };
  callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&,
                                void*) { return false; };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string& key,
                                      void* all) {
      *size = static_cast<GltfBuffers::Files*>(all)->at(key).size();
      return true;
    };
  }
  if constexpr (std::is_void_v<decltype(loader.SetFsCallbacks(callbacks))>) {
    loader.SetFsCallbacks(callbacks);
  } else if (!loader.SetFsCallbacks(callbacks)) {
    fail(ErrorCode::kInternal, "this version of tinygltf cannot be kept from reading the disk");
  }
}

tinygltf::Model load_model(const std::string& json, GltfBuffers::Files& buffers) {
  tinygltf::TinyGLTF loader;
  replace_file_system(loader, buffers);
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
    adapt_values(root);
    require_supported(root);
    require_typed_nodes(root);
    drop_foreign_channels(root, name, sources);
    simplify_shading(root, name, sources);
    GltfBuffers buffers(root);
    if (!buffers.gather(chunks.binary, meshopt_fallback_buffers(root), name, sources)) {
      ask_for_images(root, name, sources);
      return std::nullopt;
    }
    // Draco takes a regular grid down to a fraction of a bit for each triangle.
    constexpr std::size_t kMostCompression = 1000;
    Expansion expansion(kMostCompression, kMaxFileBytes);
    decode_meshopt_views(root, buffers, expansion);
    decode_draco_primitives(root, buffers, expansion);
    return load_model(root.dump(), buffers.files());
  } catch (const Json::exception& error) {
    // The text begins with an identifier in brackets.
    const std::string_view text = error.what();
    refuse("it is not sound glTF: {}", text.substr(text.find(']') + 2, 200));
  }
}

}  // namespace rigcast::formats
