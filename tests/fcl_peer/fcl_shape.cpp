#include "tests/fcl_peer/fcl_shape.h"

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include <variant>

namespace rigcast::test {
namespace {

using FclGeometry = std::shared_ptr<fcl::CollisionGeometryd>;

struct ToFcl {
  const Eigen::Affine3d& baked;

  FclGeometry operator()(const Box& box) const { return std::make_shared<fcl::Boxd>(box.size); }
  FclGeometry operator()(const Sphere& sphere) const {
    return std::make_shared<fcl::Sphered>(sphere.radius);
  }
  FclGeometry operator()(const Ellipsoid& given) const {
    return std::make_shared<fcl::Ellipsoidd>(given.radii);
  }
  FclGeometry operator()(const Cylinder& given) const {
    return std::make_shared<fcl::Cylinderd>(given.radius, given.length);
  }
  FclGeometry operator()(const Capsule& given) const {
    return std::make_shared<fcl::Capsuled>(given.radius, given.length);
  }
  FclGeometry operator()(const Cone& given) const {
    return std::make_shared<fcl::Coned>(given.radius, given.length);
  }
  FclGeometry operator()(const Plane& /*plane*/) const {
    return std::make_shared<fcl::Halfspaced>(Eigen::Vector3d::UnitZ(), 0);
  }
  FclGeometry operator()(const Rectangle& given) const {
    return (*this)(Box{{given.size.x(), given.size.y(), 1e-7}});
  }
  FclGeometry operator()(const Circle& given) const {
    return (*this)(Cylinder{given.radius, 1e-7});
  }

  FclGeometry operator()(const MeshShape& shape) const {
    auto model = std::make_shared<fcl::BVHModel<fcl::OBBRSSd>>();
    model->beginModel();
    for (const Primitive& primitive : shape.asset.data->primitives) {
      const auto corner = [&](std::size_t at) {
        return Eigen::Vector3d(
            baked * Eigen::Vector3f(&primitive.positions[std::size_t{3} * primitive.indices[at]])
                        .cast<double>());
      };
      for (std::size_t at = 0; at < primitive.indices.size(); at += 3) {
        // From a sphere to a triangle without area, FCL leaves its distance uninitialised.
        if ((corner(at + 1) - corner(at)).cross(corner(at + 2) - corner(at)).isZero(1e-15))
          continue;
        model->addTriangle(corner(at), corner(at + 1), corner(at + 2));
      }
    }
    model->endModel();
    return model;
  }
};

}  // namespace

struct FclShape::Held {
  FclGeometry geometry;
};

FclShape::FclShape(const Geometry& geometry, const Eigen::Affine3d& baked)
    : held_(std::make_shared<Held>(Held{std::visit(ToFcl{baked}, geometry)})) {
  held_->geometry->computeLocalAABB();
}

bool FclShape::collides(const Eigen::Isometry3d& place, const FclShape& other,
                        const Eigen::Isometry3d& other_place) const {
  fcl::CollisionResultd result;
  return fcl::collide(held_->geometry.get(), place, other.held_->geometry.get(), other_place,
                      fcl::CollisionRequestd(), result) > 0;
}

double FclShape::distance(const Eigen::Isometry3d& place, const FclShape& other,
                          const Eigen::Isometry3d& other_place) const {
  fcl::DistanceRequestd request;
  request.distance_tolerance = 1e-10;
  fcl::DistanceResultd result;
  return fcl::distance(held_->geometry.get(), place, other.held_->geometry.get(), other_place,
                       request, result);
}

}  // namespace rigcast::test
