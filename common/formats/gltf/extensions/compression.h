#pragma once

#include <set>

#include "common/formats/decoding/expansion.h"
#include "common/formats/gltf/buffers.h"

// Compressed data is decoded into new buffers, and the JSON is made to refer to those. tinygltf
// then sees a plain file.
namespace rigcast::formats {

// The buffers that only stand in for what EXT_meshopt_compression holds. They need not exist.
std::set<std::size_t> meshopt_fallback_buffers(Json& root);

void decode_meshopt_views(Json& root, GltfBuffers& buffers, Expansion& expansion);
void decode_draco_primitives(Json& root, GltfBuffers& buffers, Expansion& expansion);

}  // namespace rigcast::formats
