#pragma once

#include <map>

#include "exporters/glb_document.h"

namespace rigcast::exporters {

// Adds each material, and each image, when it is first used.
class GlbMaterials {
 public:
  GlbMaterials(Job& job, GlbDocument& document) : job_(job), document_(document) {}

  // From an index into Rig::materials to one into the document's. -1 gives a plain one, for glTF's
  // own default is bare metal. Over vertex colours, which it multiplies, the plain one is white.
  int find_or_add(int material, bool vertex_colors);

 private:
  int add_texture(const Material& material);

  Job& job_;
  GlbDocument& document_;
  std::map<int, int> materials_;
  std::map<const Image*, int> images_;
};

}  // namespace rigcast::exporters
