#pragma once

#include <map>
#include <string>

#include "common/formats/gltf/write/document.h"

namespace rigcast::formats {

// Adds each material, and each image, when it is first used.
class GlbMaterials {
 public:
  GlbMaterials(ExportJob& job, GlbDocument& document) : job_(job), document_(document) {}

  // From an index into Rig::materials to one into the document's. -1 gives a plain one, for glTF's
  // own default is bare metal. Over vertex colours, which it multiplies, the plain one is white.
  int find_or_add(int material, bool vertex_colors);

  // Call it once every mesh is written.
  void warn_of_unused() const;

 private:
  void add_textures(const Material& source, tinygltf::Material& out);
  int add_texture(const Texture& source, const std::string& material_name);
  void add_extensions(const Material& source, tinygltf::Material& out);

  ExportJob& job_;
  GlbDocument& document_;
  std::map<int, int> materials_;
  std::map<const Image*, int> images_;
};

}  // namespace rigcast::formats
