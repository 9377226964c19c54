#include "common/surfaces/stock_shape.h"

#include <fmt/format.h>

#include <utility>
#include <variant>

#include "common/surfaces/tessellate.h"

namespace rigcast {
namespace {

struct StockChooser {
  using Stock = std::optional<StockShape>;

  double rig_size;

  [[nodiscard]] int segments(double radius) const {
    if (radius > 0.04 * rig_size) return 64;
    return radius > 0.008 * rig_size ? 32 : 16;
  }

  template <class... Args>
  static Stock stock(std::string key, const Eigen::Vector3d& scale, Primitive (*make)(Args...),
                     Args... args) {
    ((key += fmt::format(" {}", args)), ...);
    return StockShape{std::move(key), [=] { return make(args...); }, scale};
  }

  Stock operator()(const Box& box) const { return stock("box", box.size, unit_box); }
  Stock operator()(const Sphere& sphere) const {
    return (*this)(Ellipsoid{Eigen::Vector3d::Constant(sphere.radius)});
  }
  Stock operator()(const Ellipsoid& ellipsoid) const {
    return stock("capsule", ellipsoid.radii, capsule, 1.0, 0.0,
                 segments(ellipsoid.radii.maxCoeff()));
  }
  Stock operator()(const Cylinder& c) const {
    return stock("cylinder", {c.radius, c.radius, c.length}, unit_cylinder, segments(c.radius));
  }
  Stock operator()(const Capsule& c) const {
    return stock("capsule", {1, 1, 1}, capsule, c.radius, c.length, segments(c.radius));
  }
  Stock operator()(const Cone& c) const {
    return stock("cone", {c.radius, c.radius, c.length}, unit_cone, segments(c.radius));
  }
  Stock operator()(const Rectangle& r) const {
    return stock("rectangle", {r.size.x(), r.size.y(), 1}, unit_rectangle);
  }
  Stock operator()(const Circle& c) const {
    return stock("circle", {c.radius, c.radius, 1}, unit_circle, segments(c.radius));
  }
  Stock operator()(const Plane& /*plane*/) const { return std::nullopt; }
  Stock operator()(const MeshShape& /*mesh*/) const { return std::nullopt; }
};

}  // namespace

std::optional<StockShape> stock_shape(const Geometry& geometry, double rig_size) {
  return std::visit(StockChooser{rig_size}, geometry);
}

}  // namespace rigcast
