#include "common/formats/reading/mesh_file.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/formats/reading/posed_primitive.h"
#include "common/formats/table/format.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"

namespace rigcast::formats {
namespace {

bool holds_mesh(const Format& format) {
  return format.read_mesh != nullptr || format.model_is_mesh;
}

bool has_same_arrays(const Primitive& a, const Primitive& b) {
  const auto alike = [](const auto& x, const auto& y) { return x.empty() == y.empty(); };
  return alike(a.normals, b.normals) && alike(a.uvs, b.uvs) && alike(a.colors, b.colors) &&
         alike(a.tangents, b.tangents) && std::ranges::equal(a.more_uvs, b.more_uvs, alike);
}

void append_vector(const Eigen::Vector3d& vector, std::vector<float>& numbers) {
  for (const double number : vector) numbers.push_back(static_cast<float>(number));
}

void add_node_at_rest(const Skeleton& skeleton, int node,
                      std::span<const Eigen::Affine3d> file_from_node, MeshFile& file) {
  const int skin = skeleton.nodes[node].skin;
  std::vector<Eigen::Affine3d> file_from_skinned;
  if (skin >= 0) file_from_skinned = skin_matrices(skeleton.skins[skin], file_from_node);
  const std::span<const double> weights = morph_weights(skeleton, skeleton.rest_pose, node);
  for (const Shape& shape : skeleton.nodes[node].source->shapes) {
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    if (mesh == nullptr || !mesh->asset.data) continue;
    for (std::size_t i = 0; i < mesh->asset.data->primitives.size(); ++i) {
      const Primitive& primitive = mesh->asset.data->primitives[i];
      const int material =
          i < mesh->materials.size() ? skeleton.material_index.find(mesh->materials[i]) : -1;
      if (skin >= 0 && primitive.influences > 0) {
        file.add(posed_primitive(primitive, weights, file_from_skinned),
                 Eigen::Affine3d::Identity(), material);
      } else {
        file.add(posed_primitive(primitive, weights, {}),
                 file_from_node[node] * shape.node_from_shape, material);
      }
    }
  }
}

MeshFile flatten_at_rest(Rig rig) {
  MeshFile file{.materials = rig.materials, .copyright = rig.copyright};
  const Skeleton skeleton = compile(std::move(rig));
  std::vector<Eigen::Affine3d> file_from_node;
  forward_kinematics(skeleton, skeleton.rest_pose, file_from_node);
  // A mesh whose file states its unit comes in metres, as Collada's does.
  if (const double unit = skeleton.rig->metres_per_unit; unit > 0) {
    for (Eigen::Affine3d& frame : file_from_node) frame.prescale(unit);
  }
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    add_node_at_rest(skeleton, node, file_from_node, file);
  }
  return file;
}

}  // namespace

void MeshFile::add(const Primitive& primitive, const Eigen::Affine3d& file_from_primitive,
                   int material) {
  if (mesh.primitives.empty() || primitive_materials.back() != material ||
      !has_same_arrays(mesh.primitives.back(), primitive)) {
    mesh.primitives.emplace_back();
    primitive_materials.push_back(material);
  }
  Primitive& out = mesh.primitives.back();
  const auto first = static_cast<std::uint32_t>(out.vertex_count());

  const Eigen::Matrix3d linear = file_from_primitive.linear();
  const bool mirrored = linear.determinant() < 0;
  const Eigen::Matrix3d cofactors = normal_matrix(linear);

  for (std::size_t i = 0; i < primitive.positions.size(); i += 3) {
    append_vector(file_from_primitive * Eigen::Vector3f(&primitive.positions[i]).cast<double>(),
                  out.positions);
  }
  for (std::size_t i = 0; i < primitive.normals.size(); i += 3) {
    append_vector((cofactors * Eigen::Vector3f(&primitive.normals[i]).cast<double>()).normalized(),
                  out.normals);
  }
  for (std::size_t i = 0; i < primitive.tangents.size(); i += 4) {
    append_vector((linear * Eigen::Vector3f(&primitive.tangents[i]).cast<double>()).normalized(),
                  out.tangents);
    out.tangents.push_back(mirrored ? -primitive.tangents[i + 3] : primitive.tangents[i + 3]);
  }
  out.uvs.insert(out.uvs.end(), primitive.uvs.begin(), primitive.uvs.end());
  out.more_uvs.resize(primitive.more_uvs.size());
  for (std::size_t set = 0; set < out.more_uvs.size(); ++set) {
    const std::vector<float>& uvs = primitive.more_uvs[set];
    out.more_uvs[set].insert(out.more_uvs[set].end(), uvs.begin(), uvs.end());
  }
  out.colors.insert(out.colors.end(), primitive.colors.begin(), primitive.colors.end());
  for (std::size_t i = 0; i + 2 < primitive.indices.size(); i += 3) {
    out.indices.push_back(first + primitive.indices[i]);
    out.indices.push_back(first + primitive.indices[i + (mirrored ? 2 : 1)]);
    out.indices.push_back(first + primitive.indices[i + (mirrored ? 1 : 2)]);
  }
}

MeshFile read_mesh_file(const std::string& name, std::string_view bytes, Sources& sources) {
  if (bytes.empty()) refuse("it is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("it is a Git LFS pointer, not the mesh itself; run 'git lfs pull'");
  }
  const Format& format = format_of_file(name);
  if (!holds_mesh(format)) refuse("a mesh's name ends in {}", list_formats(holds_mesh));
  MeshFile file;
  if (format.read_mesh != nullptr) {
    file = format.read_mesh(name, bytes, sources);
  } else {
    std::optional<ModelFile> model = format.read_model(name, bytes, sources);
    if (!model) return file;
    file = flatten_at_rest(std::move(model->rig));
  }
  if (file.mesh.primitives.empty()) refuse("it has no triangles");
  validate(file.mesh);
  return file;
}

double srgb_from_linear(double linear) {
  if (linear >= 1) return 1;
  return linear <= 0.0031308 ? 12.92 * std::max(linear, 0.0)
                             : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

double linear_from_srgb(double srgb) {
  if (srgb >= 1) return 1;
  return srgb <= 0.04045 ? std::max(srgb, 0.0) / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

}  // namespace rigcast::formats
