#pragma once

#include <string>
#include <string_view>

#include "common/formats/gltf/json.h"
#include "common/formats/reading/sources.h"

// What only affects how a model looks never stops it from loading.
namespace rigcast::formats {

// Whether an extension is about materials, textures, lights or the like, going by its name.
bool is_shading_extension(std::string_view extension);

// Rewrites the JSON so that tinygltf reads WebP textures and specular-glossiness materials as plain
// ones, and does not refuse the file for a faulty camera, light or image.
void simplify_shading(Json& root, const std::string& name, Sources& sources);

}  // namespace rigcast::formats
