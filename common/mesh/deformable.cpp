#include "common/mesh/deformable.h"

#include <variant>

#include "common/base/error.h"

namespace rigcast::deform {
namespace {

Deformable only_deformable(const Skeleton& skeleton) {
  const std::vector<Deformable> all = deformables(skeleton);
  if (all.empty()) {
    fail(ErrorCode::kNotFound,
         "it has no deformable mesh; load a mesh with examples, as in 'rigcast load REST.obj "
         "--example POSE.obj'");
  }
  if (all.size() > 1) {
    refuse("it has {} deformable meshes; name the node of one, such as '{}' or '{}'", all.size(),
           *all[0].name, *all[1].name);
  }
  return all.front();
}

}  // namespace

std::optional<Deformable> deformable_at(const Skeleton& skeleton, int node) {
  for (const Shape& shape : skeleton.nodes[node].source->shapes) {
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    if (mesh != nullptr && mesh->asset.data && mesh->asset.data->deformable()) {
      return Deformable{node, &skeleton.nodes[node].name, &shape, &mesh->asset};
    }
  }
  return std::nullopt;
}

std::vector<Deformable> deformables(const Skeleton& skeleton) {
  std::vector<Deformable> all;
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    if (const auto found = deformable_at(skeleton, node)) all.push_back(*found);
  }
  return all;
}

Deformable find_deformable(const Skeleton& skeleton, const std::string& node) {
  const std::optional<Deformable> found =
      node.empty() ? only_deformable(skeleton)
                   : deformable_at(skeleton, skeleton.node_index.at(node));
  if (!found) fail(ErrorCode::kNotFound, "node '{}' has no deformable mesh", node);
  const Mesh& mesh = found->mesh();
  mesh_ik::check_size(mesh.file_vertex_count(), triangle_count(mesh), mesh.examples.size() - 1);
  return *found;
}

std::size_t triangle_count(const Mesh& mesh) {
  std::size_t count = 0;
  for (const Primitive& primitive : mesh.primitives) count += primitive.indices.size() / 3;
  return count;
}

mesh_ik::Vertices vertices_of(const MeshExample& example) {
  const auto count = static_cast<Eigen::Index>(example.positions.size() / 3);
  return Eigen::Matrix3Xf::Map(example.positions.data(), 3, count).cast<double>();
}

std::vector<double> rest_weights(const Mesh& mesh) {
  std::vector<double> weights(mesh.examples.size());
  weights.at(0) = 1;
  return weights;
}

}  // namespace rigcast::deform
