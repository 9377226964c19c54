#pragma once

#include <nlohmann/json.hpp>

// The JSON of a glTF file, for the work that tinygltf cannot be left to do.
namespace rigcast::formats {

using Json = nlohmann::json;

// tinygltf recurses to the depth of the JSON, as do copying and printing it.
inline constexpr int kMaxJsonDepth = 128;

// How many arrays and objects lie within each other at most. 0 for a plain value.
int json_depth(const Json& root);

}  // namespace rigcast::formats
