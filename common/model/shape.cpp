#include "common/model/shape.h"

namespace rigcast {
namespace {

Eigen::AlignedBox3d centred(const Eigen::Vector3d& half) { return {-half, half}; }

Eigen::AlignedBox3d box_of(const Box& box) { return centred(box.size / 2); }
Eigen::AlignedBox3d box_of(const Sphere& s) { return centred({s.radius, s.radius, s.radius}); }
Eigen::AlignedBox3d box_of(const Ellipsoid& ellipsoid) { return centred(ellipsoid.radii); }
Eigen::AlignedBox3d box_of(const Cylinder& c) {
  return centred({c.radius, c.radius, c.length / 2});
}
Eigen::AlignedBox3d box_of(const Cone& c) { return centred({c.radius, c.radius, c.length / 2}); }
Eigen::AlignedBox3d box_of(const Plane& /*plane*/) { return {}; }
Eigen::AlignedBox3d box_of(const Circle& c) { return centred({c.radius, c.radius, 0}); }

Eigen::AlignedBox3d box_of(const Capsule& c) {
  return centred({c.radius, c.radius, c.length / 2 + c.radius});
}

Eigen::AlignedBox3d box_of(const Rectangle& r) {
  return centred({r.size.x() / 2, r.size.y() / 2, 0});
}

Eigen::AlignedBox3d box_of(const MeshShape& mesh) {
  Eigen::AlignedBox3d box;
  if (!mesh.asset.data) return box;
  for (const Primitive& primitive : mesh.asset.data->primitives) {
    for (std::size_t i = 0; i < primitive.vertex_count(); ++i) {
      box.extend(Eigen::Vector3f::Map(&primitive.positions[3 * i]).cast<double>());
    }
  }
  return box;
}

}  // namespace

Eigen::AlignedBox3d bounds(const Geometry& geometry) {
  return std::visit([](const auto& kind) { return box_of(kind); }, geometry);
}

}  // namespace rigcast
