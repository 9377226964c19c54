#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/formats/reading/mesh_file.h"
#include "common/formats/reading/sources.h"
#include "common/formats/reading/unique_names.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// The name in a rig of a material or part that came with a file.
std::string name_from_file(const std::string& file, const std::string& own_name);

// Adds each line of `notice` that `copyright` does not have yet.
void add_copyright(std::string_view notice, std::string& copyright);

// Whether the asset names a file that is still to be read.
template <class Data>
bool is_unread(const Asset<Data>& asset) {
  return !asset.file.empty() && asset.hash.empty() && !asset.data;
}

// Gives shapes and materials the meshes and textures that they name, reading each file once.
// A file that is missing or unsound costs a warning, and leaves its asset without data. A mesh
// with examples is the exception: whatever is wrong with it throws.
class AssetLibrary {
 public:
  AssetLibrary(Sources& sources, UniqueNames& material_names)
      : sources_(sources), material_names_(material_names) {}

  // The asset's file must be a resolved name.
  void fill(MeshShape& shape);
  void fill(Material& material);

  // Supplies a mesh file that has been read already.
  void add(const std::string& name, MeshFile file);

  // Those of the mesh files read so far.
  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }
  [[nodiscard]] const std::string& copyright() const { return copyright_; }

 private:
  MeshShape adopt(const std::string& name, MeshFile file);
  void fill_deformable(MeshShape& shape);
  void fill_image(Asset<Image>& texture);

  Sources& sources_;
  UniqueNames& material_names_;
  std::map<std::string, MeshShape> meshes_;
  std::map<std::string, std::shared_ptr<const Image>> images_;
  std::vector<Material> materials_;
  std::string copyright_;
};

}  // namespace rigcast::formats
