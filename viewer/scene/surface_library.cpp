#include "scene/surface_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <variant>

#include "model/limits.h"
#include "scene/tessellate.h"

namespace rigcast::viewer {

struct SurfaceLibrary::Tessellator {
  using Surfaces = std::vector<ScaledSurface>;

  SurfaceLibrary& library;
  double rig_size;

  [[nodiscard]] int segments(double radius) const {
    if (radius > 0.04 * rig_size) return 64;
    return radius > 0.008 * rig_size ? 32 : 16;
  }

  template <class... Args>
  Surfaces shared(std::string_view kind, const Eigen::Vector3d& scale, Primitive (*make)(Args...),
                  Args... args) const {
    std::string key(kind);
    ((key += fmt::format(" {}", args)), ...);
    return {{library.find_or_make(key, [&] { return make_surface(make(args...)); }), scale}};
  }

  Surfaces operator()(const Box& box) const { return shared("box", box.size, unit_box); }
  Surfaces operator()(const Sphere& sphere) const {
    return (*this)(Ellipsoid{Eigen::Vector3d::Constant(sphere.radius)});
  }
  Surfaces operator()(const Ellipsoid& ellipsoid) const {
    return shared("capsule", ellipsoid.radii, capsule, 1.0, 0.0,
                  segments(ellipsoid.radii.maxCoeff()));
  }
  Surfaces operator()(const Cylinder& c) const {
    return shared("cylinder", {c.radius, c.radius, c.length}, unit_cylinder, segments(c.radius));
  }
  Surfaces operator()(const Capsule& c) const {
    return shared("capsule", {1, 1, 1}, capsule, c.radius, c.length, segments(c.radius));
  }
  Surfaces operator()(const Cone& c) const {
    return shared("cone", {c.radius, c.radius, c.length}, unit_cone, segments(c.radius));
  }
  Surfaces operator()(const Rectangle& r) const {
    return shared("rectangle", {r.size.x(), r.size.y(), 1}, unit_rectangle);
  }
  Surfaces operator()(const Circle& c) const {
    return shared("circle", {c.radius, c.radius, 1}, unit_circle, segments(c.radius));
  }

  Surfaces operator()(const Plane& /*plane*/) const {
    const double half_width = std::min(100 * rig_size, kMaxMagnitude);
    return {{library.find_or_make(fmt::format("plane {}", half_width), [&] {
      return std::make_shared<const Surface>(
          Surface{.triangles = std::make_shared<const Primitive>(plane_patch(half_width))});
    })}};
  }

  Surfaces operator()(const MeshShape& shape) const {
    const std::shared_ptr<const Mesh>& mesh = shape.asset.data;
    if (!mesh) return {};
    Surfaces surfaces;
    for (const Primitive& primitive : mesh->primitives) {
      const auto make = [&] { return make_surface({mesh, &primitive}); };
      const std::string& hash = shape.asset.hash;
      surfaces.push_back(
          {hash.empty() ? make()
                        : library.find_or_make(fmt::format("{} {}", hash, surfaces.size()), make)});
    }
    return surfaces;
  }
};

std::vector<ScaledSurface> SurfaceLibrary::surfaces(const Geometry& geometry, double rig_size) {
  return std::visit(Tessellator{*this, rig_size}, geometry);
}

void SurfaceLibrary::forget_unused() {
  std::erase_if(by_key_, [](const auto& entry) { return entry.second.expired(); });
}

SurfacePtr SurfaceLibrary::find_or_make(const std::string& key,
                                        const std::function<SurfacePtr()>& make) {
  std::weak_ptr<const Surface>& known = by_key_[key];
  SurfacePtr surface = known.lock();
  if (!surface) known = surface = make();
  return surface;
}

}  // namespace rigcast::viewer
