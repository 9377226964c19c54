#include "common/mesh/drape.h"

#include <Eigen/Geometry>
#include <array>

#include "common/surfaces/normals.h"

namespace rigcast::deform {

Drape::Drape(const Mesh& deformable) {
  std::map<std::array<float, 6>, std::uint32_t> fan_by_place_and_normal;
  for (const Primitive& given : deformable.primitives) {
    const Primitive& primitive =
        rest_.primitives.emplace_back(given.normals.empty() ? with_smooth_normals(given) : given);
    std::vector<std::uint32_t>& fans = fans_.emplace_back();
    for (std::size_t i = 0; i < primitive.positions.size(); i += 3) {
      const float* p = &primitive.positions[i];
      const float* n = &primitive.normals[i];
      const auto next = static_cast<std::uint32_t>(fan_by_place_and_normal.size());
      fans.push_back(fan_by_place_and_normal.try_emplace({p[0], p[1], p[2], n[0], n[1], n[2]}, next)
                         .first->second);
    }
  }
  fan_count_ = fan_by_place_and_normal.size();
}

Mesh Drape::over(const mesh_ik::Vertices& vertices) const {
  std::vector<Eigen::Vector3d> fan_areas(fan_count_, Eigen::Vector3d::Zero());
  for (std::size_t p = 0; p < rest_.primitives.size(); ++p) {
    const Primitive& primitive = rest_.primitives[p];
    const auto at = [&](std::size_t corner) -> Eigen::Vector3d {
      return vertices.col(primitive.file_vertices[primitive.indices[corner]]);
    };
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      const Eigen::Vector3d area = (at(i + 1) - at(i)).cross(at(i + 2) - at(i));
      for (std::size_t k = i; k < i + 3; ++k) fan_areas[fans_[p][primitive.indices[k]]] += area;
    }
  }

  Mesh mesh = rest_;
  for (std::size_t p = 0; p < mesh.primitives.size(); ++p) {
    Primitive& primitive = mesh.primitives[p];
    primitive.tangents.clear();  // They suit the rest shape alone.
    for (std::size_t i = 0; i < primitive.vertex_count(); ++i) {
      Eigen::Vector3f::Map(&primitive.positions[3 * i]) =
          vertices.col(primitive.file_vertices[i]).cast<float>();
      const Eigen::Vector3d& area = fan_areas[fans_[p][i]];
      if (area.squaredNorm() > 0) {
        Eigen::Vector3f::Map(&primitive.normals[3 * i]) = area.normalized().cast<float>();
      }
    }
  }
  return mesh;
}

}  // namespace rigcast::deform
