#include "common/formats/urdf/write/assets.h"

#include <algorithm>
#include <filesystem>

#include "common/formats/reading/mesh_file.h"
#include "common/formats/urdf/write/mesh_files.h"

namespace rigcast::formats::urdf_export {
namespace {

bool is_more_than_color(const Material& material) {
  const auto is_other_texture = [&](const Texture* texture) {
    return texture != &material.texture && texture->image.data;
  };
  const Material plain;
  return std::ranges::any_of(textures_of(material), is_other_texture) ||
         material.metallic != plain.metallic || material.roughness != plain.roughness ||
         !material.emissive_srgb.isZero(0) || material.unlit ||
         material.alpha_mode == AlphaMode::kMask ||
         material.texture.sampler.wrap_u != Wrap::kRepeat ||
         material.texture.sampler.wrap_v != Wrap::kRepeat;
}

// With a mirrored mesh's triangles still facing outward.
Mesh baked_mesh(const MeshUse& use, unsigned uv_set) {
  MeshFile file;
  for (int i = 0; i < std::ssize(use.mesh->primitives); ++i) {
    if (use.primitive < 0 || use.primitive == i) {
      file.add(use.mesh->primitives[i], Eigen::Affine3d(use.baked), -1);
    }
  }
  Primitive& first = file.mesh.primitives.front();
  if (const unsigned set = first.uv_set(uv_set); set > 0) first.uvs = first.more_uvs[set - 1];
  return std::move(file.mesh);
}

}  // namespace

std::string Assets::material(int index) {
  if (index < 0) return "";
  const Material& source = job_.skeleton.rig->materials[index];
  const auto [entry, fresh] = robot_.materials.try_emplace(source.name);
  if (!fresh) return source.name;
  LinkMaterial& material = entry->second;
  material.color_srgb = source.color_srgb;
  if (source.alpha_mode == AlphaMode::kOpaque) material.color_srgb.w() = 1;
  if (const Asset<Image>& image = source.texture.image; image.data) {
    std::string& file = textures_[image.data.get()];
    if (file.empty()) file = folder_.add(image);
    material.texture_file = file;
  } else if (!image.file.empty()) {
    job_.warn_of("textures that were missing are left out", image.file);
  }
  if (is_more_than_color(source)) {
    job_.warn_of("materials keep only their base colour and its texture", source.name);
  }
  return source.name;
}

std::string Assets::mesh_file(const MeshUse& use, const std::string& source_file,
                              const std::string& fallback) {
  const Texture* texture =
      use.material >= 0 ? &job_.skeleton.rig->materials[use.material].texture : nullptr;
  const bool is_textured = texture != nullptr && texture->image.data;
  std::array<double, 9> baked{};
  Eigen::Matrix3d::Map(baked.data()) = use.baked;
  std::string& file = meshes_[use.mesh][{use.primitive, is_textured ? use.material : -1, baked}];
  if (!file.empty()) return file;

  const Mesh mesh = baked_mesh(use, is_textured ? texture->uv_set : 0);
  const Primitive& primitive = mesh.primitives.front();
  if (use.primitive < 0 || (primitive.normals.empty() && primitive.uvs.empty())) {
    return file = folder_.add(source_file, fallback, binary_stl(mesh), ".stl");
  }
  // Most viewers take a mesh's texture from its own file, and not from the URDF.
  std::filesystem::path library;
  if (is_textured) {
    const std::string name = material(use.material);
    library = folder_.add("", name, print_mtl(robot_.materials.at(name)), ".mtl");
  }
  return file = folder_.add(source_file, fallback,
                            print_obj(primitive, library.filename().string()), ".obj");
}

}  // namespace rigcast::formats::urdf_export
