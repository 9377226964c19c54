#include "common/formats/assimp/read.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <cmath>
#include <iterator>
#include <span>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/files/locate.h"
#include "common/formats/assimp/collada_text.h"
#include "common/formats/reading/joined_vertices.h"
#include "common/formats/reading/polygon.h"

namespace rigcast::formats {
namespace {

// Left to itself, Assimp opens the paths that a file names.
class NoFiles : public Assimp::IOSystem {
 public:
  bool Exists(const char*) const override { return false; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char*, const char*) override { return nullptr; }
  void Close(Assimp::IOStream*) override {}
};

// Assimp's own step for this covers the outside of some concave polygons.
std::vector<std::uint32_t> assimp_triangles(const aiMesh& mesh) {
  std::vector<std::uint32_t> indices;
  std::vector<Eigen::Vector3f> outline;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices < 3) continue;
    outline.resize(face.mNumIndices);
    for (unsigned i = 0; i < face.mNumIndices; ++i) {
      const aiVector3D& corner = mesh.mVertices[face.mIndices[i]];
      outline[i] = Eigen::Vector3f(corner.x, corner.y, corner.z);
    }
    std::ranges::transform(triangulate_polygon(outline), std::back_inserter(indices),
                           [&](std::size_t i) { return face.mIndices[i]; });
  }
  return indices;
}

Primitive primitive_of(const aiMesh& mesh) {
  Primitive primitive;
  for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
    const aiVector3D& position = mesh.mVertices[i];
    primitive.positions.insert(primitive.positions.end(), {position.x, position.y, position.z});
    if (mesh.HasNormals()) {
      const aiVector3D& normal = mesh.mNormals[i];
      primitive.normals.insert(primitive.normals.end(), {normal.x, normal.y, normal.z});
    }
    if (mesh.HasTextureCoords(0)) {
      const aiVector3D& uv = mesh.mTextureCoords[0][i];
      primitive.uvs.insert(primitive.uvs.end(), {uv.x, 1 - uv.y});
    }
    if (mesh.HasVertexColors(0)) {
      const aiColor4D& color = mesh.mColors[0][i];
      for (const float srgb : {color.r, color.g, color.b}) {
        primitive.colors.push_back(static_cast<float>(linear_from_srgb(srgb)));
      }
      primitive.colors.push_back(std::clamp(color.a, 0.0F, 1.0F));
    }
  }
  if (!std::ranges::all_of(primitive.normals, [](float x) { return std::isfinite(x); })) {
    primitive.normals.clear();
  }
  primitive.indices = assimp_triangles(mesh);
  return primitive;
}

Material material_of(const aiScene& scene, const aiMaterial& source, const std::string& name) {
  aiColor4D color(1, 1, 1, 1);
  float opacity = 1;
  source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
  source.Get(AI_MATKEY_OPACITY, opacity);
  // Exporters disagree on whether a transparency of 0 or of 1 is opaque. None means "invisible".
  if (!(opacity > 0)) opacity = 1;

  Material material{.name = source.GetName().C_Str()};
  if (aiString path; source.GetTexture(aiTextureType_DIFFUSE, 0, &path) == aiReturn_SUCCESS) {
    color = {1, 1, 1, 1};
    const aiTexture* embedded = scene.GetEmbeddedTexture(path.C_Str());
    if (embedded == nullptr) {
      material.texture.image.file = resolve_name(name, path.C_Str());
    } else if (embedded->mHeight == 0) {
      const std::string bytes(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
      material.texture.image.data = std::make_shared<Image>(Image{bytes});
    }
  }
  material.color_srgb = Eigen::Vector4d(color.r, color.g, color.b, opacity).cwiseMax(0).cwiseMin(1);
  return material;
}

struct PlacedMesh {
  const aiMesh* mesh = nullptr;
  aiMatrix4x4 file_from_mesh;
};

// Ordered by material, so that those that share one become one primitive.
std::vector<PlacedMesh> placed_meshes(const aiScene& scene) {
  std::vector<PlacedMesh> placed;
  // The root's transform holds Collada's unit.
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> nodes{
      {scene.mRootNode, scene.mRootNode->mTransformation}};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const auto [node, file_from_node] = nodes[next];
    for (unsigned i = 0; i < node->mNumMeshes; ++i) {
      placed.push_back({scene.mMeshes[node->mMeshes[i]], file_from_node});
    }
    for (unsigned i = 0; i < node->mNumChildren; ++i) {
      nodes.emplace_back(node->mChildren[i], file_from_node * node->mChildren[i]->mTransformation);
    }
  }
  std::ranges::stable_sort(placed, {}, [](const PlacedMesh& p) { return p.mesh->mMaterialIndex; });
  return placed;
}

bool scene_has_vertex_colors(const aiScene& scene) {
  return std::any_of(scene.mMeshes, scene.mMeshes + scene.mNumMeshes,
                     [](const aiMesh* mesh) { return mesh->HasVertexColors(0); });
}

const aiScene& read_scene(Assimp::Importer& importer, const std::string& extension,
                          std::string_view bytes) {
  importer.SetIOHandler(new NoFiles);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_ValidateDataStructure, extension.c_str() + 1);
  // A PLY file's vertices are shared already, and keep their order.
  if (scene != nullptr && extension != ".ply" && !scene_has_vertex_colors(*scene)) {
    scene = importer.ApplyPostProcessing(aiProcess_JoinIdenticalVertices);
  }
  if (scene == nullptr || scene->mRootNode == nullptr) {
    std::string reason = importer.GetErrorString();
    constexpr std::string_view kMemoryFile = "$$$___magic___$$$";
    if (const auto at = reason.find(kMemoryFile); at != std::string::npos) {
      reason.replace(at, kMemoryFile.size(), "*");
    }
    refuse("it is not a sound {} file: {}", extension, reason);
  }
  return *scene;
}

// Assimp reads only the colours of a PLY file's vertices.
bool has_ply_face_colors(std::string_view bytes) {
  bool in_faces = false;
  for (std::string_view header = bytes.substr(0, bytes.find("end_header")); !header.empty();) {
    std::string_view line = take_line(header);
    const std::string_view keyword = take_word(line);
    if (keyword == "element") in_faces = take_word(line) == "face";
    if (in_faces && keyword == "property" && trim(line).ends_with(" red")) return true;
  }
  return false;
}

}  // namespace

MeshFile read_with_assimp(const std::string& name, std::string_view bytes, Sources& sources) {
  const std::string extension = files::extension_of(name);
  const ColladaText collada = extension == ".dae" ? prepare_collada_text(bytes) : ColladaText{};
  if (!collada.stripped.empty()) bytes = collada.stripped;
  Assimp::Importer importer;
  const aiScene& scene = read_scene(importer, extension, bytes);

  // Assimp's own step for joining vertices overlooks their colours.
  const bool is_unjoined = extension != ".ply" && scene_has_vertex_colors(scene);
  MeshFile file;
  for (unsigned i = 0; i < scene.mNumMaterials; ++i) {
    file.materials.push_back(material_of(scene, *scene.mMaterials[i], name));
  }
  for (const auto& [mesh, file_from_mesh] : placed_meshes(scene)) {
    Primitive primitive = primitive_of(*mesh);
    if (primitive.indices.empty()) continue;
    if (is_unjoined) join_identical_vertices(primitive);
    // Assimp makes up a material where the file has none.
    const Material& material = file.materials.at(mesh->mMaterialIndex);
    const bool own = extension == ".dae" ? material.name != AI_DEFAULT_MATERIAL_NAME
                                         : !material.texture.image.file.empty();
    const Eigen::Matrix<float, 4, 4, Eigen::RowMajor> matrix(&file_from_mesh.a1);
    file.add(primitive, Eigen::Affine3d(matrix.cast<double>()),
             own ? static_cast<int>(mesh->mMaterialIndex) : -1);
  }
  if (extension == ".dae") {
    file.up_axis = collada.up_axis;
    file.metres_per_unit = 1;
  } else if (extension == ".ply") {
    file.up_axis = UpAxis::kY;
    if (has_ply_face_colors(bytes)) {
      sources.warn(fmt::format("file '{}': the colours of its faces are left out", name));
    }
  }
  return file;
}

}  // namespace rigcast::formats
