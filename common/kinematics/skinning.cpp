#include "common/kinematics/skinning.h"

#include <algorithm>
#include <map>

#include "common/kinematics/fk.h"

namespace rigcast {
namespace {

Eigen::Vector3d vertex_of(const std::vector<float>& positions, std::size_t vertex) {
  return Eigen::Vector3f::Map(&positions[3 * vertex]).cast<double>();
}

Eigen::Vector3d morphed(const Primitive& primitive, std::span<const double> weights,
                        std::size_t vertex) {
  Eigen::Vector3d position = vertex_of(primitive.positions, vertex);
  for (std::size_t i = 0; i < std::min(weights.size(), primitive.morph_targets.size()); ++i) {
    const std::vector<float>& offsets = primitive.morph_targets[i].positions;
    if (weights[i] != 0 && !offsets.empty()) position += weights[i] * vertex_of(offsets, vertex);
  }
  return position;
}

Eigen::Vector3d skinned(const Primitive& primitive,
                        std::span<const Eigen::Affine3d> world_from_mesh, std::size_t vertex,
                        const Eigen::Vector3d& position) {
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  const std::size_t first = vertex * primitive.influences;
  for (std::size_t i = first; i < first + primitive.influences; ++i) {
    sum += primitive.skin_weights[i] * (world_from_mesh[primitive.skin_joints[i]] * position);
  }
  return sum;
}

class BoundsBuilder {
 public:
  BoundsBuilder(const Skeleton& skeleton, std::span<const double> pose)
      : skeleton_(skeleton), pose_(pose) {
    forward_kinematics(skeleton, pose, world_from_node_);
  }

  Eigen::AlignedBox3d build() {
    for (int node = 0; node < std::ssize(skeleton_.nodes); ++node) {
      box_.extend(world_from_node_[node].translation());
      for (const Shape& shape : skeleton_.nodes[node].source->shapes) {
        if (!shape.collision && !add_deformed(node, shape)) add_rigid(node, shape);
      }
    }
    return box_;
  }

 private:
  bool add_deformed(int node, const Shape& shape) {
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    const int skin = skeleton_.nodes[node].skin;
    if (mesh == nullptr || !mesh->asset.data || budget_ <= 0 ||
        (skin < 0 && morph_weights(skeleton_, pose_, node).empty())) {
      return false;
    }
    for (const Primitive& primitive : mesh->asset.data->primitives) {
      for (const Eigen::Vector3d& vertex :
           world_vertices(skeleton_, pose_, world_from_node_, node, shape, primitive)) {
        box_.extend(vertex);
      }
      budget_ -= 1 + std::ssize(primitive.positions) / 3 +
                 (skin < 0 ? 0 : std::ssize(skeleton_.skins[skin].nodes));
      if (budget_ <= 0) return false;
    }
    return true;
  }

  void add_rigid(int node, const Shape& shape) {
    const Eigen::AlignedBox3d own = own_bounds(shape.geometry);
    if (!own.isEmpty())
      box_.extend(own.transformed(world_from_node_[node] * shape.node_from_shape));
  }

  Eigen::AlignedBox3d own_bounds(const Geometry& geometry) {
    const auto* mesh = std::get_if<MeshShape>(&geometry);
    if (mesh == nullptr) return bounds(geometry);
    const auto [entry, is_new] = mesh_bounds_.try_emplace(mesh->asset.data.get());
    if (is_new) entry->second = bounds(geometry);
    return entry->second;
  }

  const Skeleton& skeleton_;
  std::span<const double> pose_;
  std::vector<Eigen::Affine3d> world_from_node_;
  std::map<const Mesh*, Eigen::AlignedBox3d> mesh_bounds_;
  // Vertices left to deform. The rest of a vast crowd is boxed as if it were rigid.
  std::ptrdiff_t budget_ = 5'000'000;
  Eigen::AlignedBox3d box_;
};

}  // namespace

std::span<const double> morph_weights(const Skeleton& skeleton, std::span<const double> pose,
                                      int node) {
  const int index = skeleton.nodes[node].joint;
  if (index < 0) return {};
  const SkeletonJoint& joint = skeleton.joints[index];
  const Slice weights = channel_slice(joint, Channel::kWeights);
  return pose.subspan(joint.offset + weights.offset, weights.width);
}

std::vector<Eigen::Affine3d> skin_matrices(const SkeletonSkin& skin,
                                           std::span<const Eigen::Affine3d> world_from_node) {
  std::vector<Eigen::Affine3d> world_from_mesh(skin.nodes.size());
  for (std::size_t i = 0; i < skin.nodes.size(); ++i) {
    world_from_mesh[i] = world_from_node[skin.nodes[i]] * skin.source->node_from_mesh[i];
  }
  return world_from_mesh;
}

std::vector<Eigen::Vector3d> world_vertices(const Skeleton& skeleton, std::span<const double> pose,
                                            std::span<const Eigen::Affine3d> world_from_node,
                                            int node, const Shape& shape,
                                            const Primitive& primitive, Slice vertices) {
  const int skin = primitive.influences > 0 ? skeleton.nodes[node].skin : -1;
  const std::vector<Eigen::Affine3d> world_from_mesh =
      skin < 0 ? std::vector{world_from_node[node] * shape.node_from_shape}
               : skin_matrices(skeleton.skins[skin], world_from_node);
  const std::span<const double> weights = morph_weights(skeleton, pose, node);

  std::size_t end = primitive.vertex_count();
  if (vertices.width >= 0) end = std::min<std::size_t>(end, vertices.offset + vertices.width);
  std::vector<Eigen::Vector3d> positions;
  for (std::size_t vertex = vertices.offset; vertex < end; ++vertex) {
    const Eigen::Vector3d position = morphed(primitive, weights, vertex);
    positions.push_back(skin < 0 ? world_from_mesh.front() * position
                                 : skinned(primitive, world_from_mesh, vertex, position));
  }
  return positions;
}

Eigen::AlignedBox3d world_bounds(const Skeleton& skeleton, std::span<const double> pose) {
  return BoundsBuilder(skeleton, pose).build();
}

}  // namespace rigcast
