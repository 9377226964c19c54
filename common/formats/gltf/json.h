#pragma once

#include <nlohmann/json.hpp>
#include <string>

// The JSON of a glTF file, for the work that tinygltf cannot be left to do.
namespace rigcast::formats {

using Json = nlohmann::json;

// tinygltf recurses to the depth of the JSON, as do copying and printing it.
inline constexpr int kMaxJsonDepth = 128;

// How many arrays and objects lie within each other at most. 0 for a plain value.
int json_depth(const Json& root);

// The object that something holds for an extension, or null.
const Json* json_extension(const Json& owner, const char* extension);

// A member that is an index, a size or the like. Throws unless it is one, of at most 32 bits.
std::size_t json_count(const Json& owner, const std::string& key);

}  // namespace rigcast::formats
