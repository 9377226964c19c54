#pragma once

#include <compare>

#include "common/formats/gltf/write/document.h"

namespace rigcast::formats {

// What a mesh needs of each of its primitives, whether or not they came with it.
struct PrimitiveNeeds {
  bool skinned = false;
  int morph_targets = 0;
  unsigned uv_sets = 0;

  auto operator<=>(const PrimitiveNeeds&) const = default;
};

// Adds the arrays of a primitive that has triangles, tidied as glTF demands. It has no material.
tinygltf::Primitive add_glb_primitive(GlbDocument& document, const Primitive& source,
                                      const PrimitiveNeeds& needs);

}  // namespace rigcast::formats
