#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {

// A glTF file under construction, with its one buffer in data.bin.
struct GltfDraft {
  explicit GltfDraft(const char* text) : root(nlohmann::json::parse(text)) {
    root["asset"]["version"] = "2.0";
  }

  // Returns the index of the accessor, which is also that of its view.
  template <class Component = float>
  int add(int width, const std::vector<Component>& numbers) {
    const std::size_t size = numbers.size() * sizeof(Component);
    const int index = static_cast<int>(root["accessors"].size());
    root["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", size}});
    root["accessors"].push_back({{"bufferView", index},
                                 {"componentType", sizeof(Component) == 1 ? 5121 : 5126},
                                 {"count", numbers.size() / width},
                                 {"type", width == 1 ? "SCALAR" : "VEC" + std::to_string(width)}});
    data.append(reinterpret_cast<const char*>(numbers.data()), size);
    root["buffers"][0] = {{"uri", "data.bin"}, {"byteLength", data.size()}};
    return index;
  }

  nlohmann::json& primitive() { return root["meshes"][0]["primitives"][0]; }

  void animate(int node, const char* path, int output, const char* interpolation = "LINEAR") {
    const int input = add(1, {1, 3});
    nlohmann::json& clip = root["animations"][0];
    clip["channels"].push_back(
        {{"sampler", clip["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    clip["samplers"].push_back(
        {{"input", input}, {"output", output}, {"interpolation", interpolation}});
  }

  [[nodiscard]] Loaded load(Files others = {}) const {
    others["data.bin"] = data;
    return formats::load("a.gltf", root.dump(), others);
  }

  nlohmann::json root;
  std::string data;
};

inline GltfDraft gltf_triangle(const char* text = R"({"nodes": [{"name": "n", "mesh": 0}]})") {
  GltfDraft draft(text);
  draft.primitive()["attributes"]["POSITION"] = draft.add(3, {0, 0, 0, 1, 0, 0, 0, 1, 0});
  return draft;
}

}  // namespace rigcast::formats
