#include "common/formats/mjcf/geoms/meshes.h"

#include <cmath>
#include <utility>
#include <vector>

#include "common/formats/mjcf/geoms/hull.h"
#include "common/formats/reading/mesh_file.h"

namespace rigcast::formats::mjcf {
namespace {

std::vector<float> read_floats(const Element& mesh, const char* attribute) {
  const std::vector<double> numbers = mesh.numbers(attribute);
  return {numbers.begin(), numbers.end()};
}

Mesh read_inline_mesh(const Element& element) {
  Mesh mesh;
  Primitive& primitive = mesh.primitives.emplace_back();
  primitive.positions = read_floats(element, "vertex");
  primitive.normals = read_floats(element, "normal");
  primitive.uvs = read_floats(element, "texcoord");
  const std::vector<double> corners = element.numbers("face");
  primitive.indices.reserve(corners.size());
  for (const double corner : corners) {
    if (corner < 0 || corner >= static_cast<double>(primitive.vertex_count()) ||
        corner != std::floor(corner)) {
      element.reject("a face uses vertex {}, but it has {}, counted from 0", corner,
                     primitive.vertex_count());
    }
    primitive.indices.push_back(static_cast<std::uint32_t>(corner));
  }
  try {
    validate(mesh);
  } catch (const Error& error) {
    element.reject("{}", error.what());
  }
  if (corners.empty()) primitive.indices = convex_hull(primitive.positions).indices;
  if (primitive.indices.empty())
    element.reject("it needs a 'file', or vertices that span a volume");
  return mesh;
}

// MuJoCo takes only a mesh's geometry, and models come without the material libraries that their
// OBJ files name. So the mesh is read apart from the import, where it can ask for nothing.
std::shared_ptr<const Mesh> read_bare_mesh(const FoundFile& file) {
  const files::Upload nothing;
  Sources apart(nothing);
  try {
    Mesh mesh = read_mesh_file(file.name, *file.bytes, apart).mesh;
    if (mesh.primitives.empty()) return nullptr;
    for (Primitive& primitive : mesh.primitives) primitive.colors.clear();
    return std::make_shared<const Mesh>(std::move(mesh));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kInvalidArgument) throw;
    return nullptr;
  }
}

}  // namespace

const MassProperties* MeshAsset::properties(bool as_shell) {
  if (!shape.asset.data) return nullptr;
  const auto [entry, fresh] =
      known_properties.try_emplace(as_shell ? MeshInertia::kShell : inertia);
  if (fresh) entry->second = mass_properties(*shape.asset.data, geom_from_mesh, entry->first);
  return entry->second.measure > 0 ? &entry->second : nullptr;
}

MeshAsset* Meshes::find(const Element& mesh, const Description& description) {
  if (mesh.has("builtin") || (!mesh.children.empty() && !mesh.has("file"))) return nullptr;
  const auto [entry, fresh] = assets_.try_emplace(&mesh);
  MeshAsset& asset = entry->second;
  if (!fresh) return &asset;

  MeshSettings settings = description.defaults.of(mesh).mesh;
  settings.read(mesh);
  asset.inertia = settings.inertia;
  asset.geom_from_mesh.scale(settings.scale)
      .rotate(read_quaternion(mesh, "refquat", mesh.vector<4>("refquat", {1, 0, 0, 0})).conjugate())
      .translate(-mesh.vector<3>("refpos", {0, 0, 0}));
  if (mesh.has("file")) {
    asset.shape.asset = read_file(mesh, description);
  } else {
    asset.shape.asset.data = std::make_shared<const Mesh>(read_inline_mesh(mesh));
    asset.shape.name = mesh.text("name");
  }
  return &asset;
}

// The importer tries a mesh that has no data again, and it is there that the user is told why.
Asset<Mesh> Meshes::read_file(const Element& mesh, const Description& description) {
  const FoundFile file = description.find_file(mesh, reading_);
  const auto [entry, fresh] = by_file_.try_emplace(file.name);
  if (fresh && file.bytes != nullptr && !reading_.waits()) entry->second = read_bare_mesh(file);
  return {.file = file.name, .data = entry->second};
}

}  // namespace rigcast::formats::mjcf
