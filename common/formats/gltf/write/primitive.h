#pragma once

#include <compare>

#include "exporters/glb_document.h"

namespace rigcast::exporters {

// What a mesh needs of each of its primitives, whether or not they came with it.
struct PrimitiveNeeds {
  bool skinned = false;
  int morph_targets = 0;
  bool uvs = false;

  auto operator<=>(const PrimitiveNeeds&) const = default;
};

// Adds the arrays of a primitive that has triangles, tidied as glTF demands. It has no material.
tinygltf::Primitive add_glb_primitive(GlbDocument& document, const Primitive& source,
                                      const PrimitiveNeeds& needs);

}  // namespace rigcast::exporters
