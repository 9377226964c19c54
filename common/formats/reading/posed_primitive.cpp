#include "common/formats/reading/posed_primitive.h"

#include <algorithm>

namespace rigcast::formats {
namespace {

// Adds x y z offsets to the first three of each vertex's `stride` numbers.
void add_morph_offsets(const std::vector<float>& offsets, double weight, std::size_t stride,
                       std::vector<float>& numbers) {
  const std::size_t count = std::min(offsets.size() / 3, numbers.size() / stride);
  for (std::size_t i = 0; i < 3 * count; ++i) {
    numbers[i / 3 * stride + i % 3] += static_cast<float>(weight * offsets[i]);
  }
}

Eigen::Affine3d blended_skin_matrix(const Primitive& primitive, std::size_t vertex,
                                    std::span<const Eigen::Affine3d> world_from_mesh) {
  Eigen::Affine3d blend = Eigen::Affine3d::Identity();
  blend.affine().setZero();
  const std::size_t first = vertex * primitive.influences;
  for (std::size_t i = first; i < first + primitive.influences; ++i) {
    blend.affine() += static_cast<double>(primitive.skin_weights[i]) *
                      world_from_mesh[primitive.skin_joints[i]].affine();
  }
  return blend;
}

void apply_rest_skin(const Primitive& primitive, std::span<const Eigen::Affine3d> world_from_mesh,
                     Primitive& posed) {
  const auto turn = [](const Eigen::Matrix3d& matrix, float* xyz) {
    Eigen::Map<Eigen::Vector3f> direction(xyz);
    direction = (matrix * direction.cast<double>()).normalized().cast<float>();
  };
  std::vector<bool> mirrored(posed.vertex_count());
  for (std::size_t v = 0; v < posed.vertex_count(); ++v) {
    const Eigen::Affine3d blend = blended_skin_matrix(primitive, v, world_from_mesh);
    mirrored[v] = blend.linear().determinant() < 0;
    Eigen::Map<Eigen::Vector3f> position(&posed.positions[3 * v]);
    position = (blend * Eigen::Vector3d(position.cast<double>())).cast<float>();
    if (!posed.normals.empty()) turn(normal_matrix(blend.linear()), &posed.normals[3 * v]);
    if (posed.tangents.empty()) continue;
    turn(blend.linear(), &posed.tangents[4 * v]);
    if (mirrored[v]) posed.tangents[4 * v + 3] *= -1;
  }
  for (std::size_t i = 0; i + 2 < posed.indices.size(); i += 3) {
    if (mirrored[posed.indices[i]]) std::swap(posed.indices[i + 1], posed.indices[i + 2]);
  }
}

}  // namespace

Primitive posed_primitive(const Primitive& primitive, std::span<const double> morph_weights,
                          std::span<const Eigen::Affine3d> world_from_mesh) {
  Primitive posed{.positions = primitive.positions,
                  .normals = primitive.normals,
                  .uvs = primitive.uvs,
                  .colors = primitive.colors,
                  .indices = primitive.indices,
                  .tangents = primitive.tangents,
                  .more_uvs = primitive.more_uvs};
  for (std::size_t i = 0; i < std::min(morph_weights.size(), primitive.morph_targets.size()); ++i) {
    if (morph_weights[i] == 0) continue;
    const MorphTarget& target = primitive.morph_targets[i];
    add_morph_offsets(target.positions, morph_weights[i], 3, posed.positions);
    add_morph_offsets(target.normals, morph_weights[i], 3, posed.normals);
    add_morph_offsets(target.tangents, morph_weights[i], 4, posed.tangents);
  }
  if (!world_from_mesh.empty()) apply_rest_skin(primitive, world_from_mesh, posed);
  return posed;
}

Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& linear) {
  Eigen::Matrix3d cofactors;
  for (int i = 0; i < 3; ++i) {
    cofactors.col(i) = linear.col((i + 1) % 3).cross(linear.col((i + 2) % 3));
  }
  if (linear.determinant() < 0) cofactors = -cofactors;
  return cofactors;
}

}  // namespace rigcast::formats
