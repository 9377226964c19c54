#include "common/formats/mjcf/geoms/geoms.h"

#include <algorithm>
#include <utility>

namespace rigcast::formats::mjcf {
namespace {

constexpr int kFirstHiddenGroup = 3;

// How many of `size`'s numbers a solid primitive uses. 0 for any other type.
int size_count(GeomType type) {
  if (type == GeomType::kSphere) return 1;
  if (type == GeomType::kCapsule || type == GeomType::kCylinder) return 2;
  return type == GeomType::kEllipsoid || type == GeomType::kBox ? 3 : 0;
}

bool has_positive_size(const GeomSettings& settings) {
  return (settings.size.head(size_count(settings.type)).array() > 0).all();
}

Geometry primitive_geometry(GeomType type, const Eigen::Vector3d& size) {
  switch (type) {
    case GeomType::kSphere:
      return Sphere{size[0]};
    case GeomType::kCapsule:
      return Capsule{size[0], 2 * size[1]};
    case GeomType::kEllipsoid:
      return Ellipsoid{size};
    case GeomType::kCylinder:
      return Cylinder{size[0], 2 * size[1]};
    case GeomType::kBox:
      return Box{2 * size};
    default:
      return Plane{};
  }
}

// Returns frame_from_geom. A 'fromto' also sets the size.
Eigen::Isometry3d place_geom(const Element& element, GeomSettings& settings) {
  if (!settings.from_to) return settings.placement.transform();
  if (size_count(settings.type) < 2) {
    element.reject("'fromto' is for a capsule, cylinder, box or ellipsoid");
  }
  if (!settings.placement.position.isZero(0)) element.reject("give 'pos' or 'fromto', not both");
  const Eigen::Vector3d from = settings.from_to->head<3>();
  const Eigen::Vector3d to = settings.from_to->tail<3>();
  settings.size[1] = settings.size[0];
  settings.size[size_count(settings.type) - 1] = (from - to).norm() / 2;
  return Eigen::Translation3d((from + to) / 2) *
         turning_z_to(unit_direction(element, "fromto", from - to));
}

// Sizes a primitive that names a mesh as MuJoCo does, and returns where it lies in the geom's
// frame.
Eigen::Isometry3d fit_to_mesh(const MassProperties& mesh, bool to_bounds, GeomSettings& settings) {
  const Eigen::Vector3d half =
      to_bounds ? Eigen::Vector3d(mesh.principal_bounds.sizes() / 2) : mesh.inertia_box;
  const double radius = to_bounds ? half.head<2>().maxCoeff() : half.head<2>().mean();
  Eigen::Vector3d& size = settings.size = half;
  if (settings.type == GeomType::kSphere) size[0] = to_bounds ? half.maxCoeff() : half.mean();
  if (settings.type == GeomType::kCylinder) size = {radius, half.z(), 0};
  if (settings.type == GeomType::kCapsule) {
    size = {radius, std::max(0.0, half.z() - (to_bounds ? radius : radius / 2)), 0};
  }
  size *= settings.fit_scale;
  if (!to_bounds) return mesh.geom_from_principal;
  return mesh.geom_from_principal * Eigen::Translation3d(mesh.principal_bounds.center());
}

// A floor is drawn without bounds whatever its size, which would otherwise set the rig's own, and
// with that its tolerances and its camera.
Geometry drawn_plane(const Eigen::Vector3d& size, const Eigen::Isometry3d& body_from_geom,
                     const Body& body) {
  const bool is_floor = body.parent < 0 && body_from_geom.linear()(2, 2) > 1 - 1e-9;
  if (is_floor || size[0] <= 0 || size[1] <= 0) return Plane{};
  return Rectangle{2 * size.head<2>()};
}

}  // namespace

Geom GeomReader::read_geom(const Element& element, GeomSettings settings,
                           const Description& description, const Eigen::Isometry3d& body_from_frame,
                           Body& body) {
  settings.read(element, description.compiler);
  Geom geom{.element = &element, .mask = {settings.contact_type, settings.contact_affinity}};
  Eigen::Isometry3d body_from_geom = body_from_frame * place_geom(element, settings);
  const bool is_primitive = size_count(settings.type) > 0;
  if (settings.type == GeomType::kMesh && settings.mesh.empty())
    element.reject("it needs a 'mesh'");
  MeshAsset* mesh = nullptr;
  if (!settings.mesh.empty() && settings.type != GeomType::kPlane) {
    const Element& asset = description.at("mesh", settings.mesh, element);
    if (settings.material.empty()) settings.material = asset.text("material");
    mesh = meshes_.find(asset, description);
  }
  if (mesh == nullptr && settings.type != GeomType::kPlane &&
      !(is_primitive && settings.mesh.empty())) {
    reading_.warn(element, "height fields and generated meshes are left out, with their masses");
    return geom;
  }

  if (mesh == nullptr) {
    if (!has_positive_size(settings)) {
      element.reject("its 'size' needs {} above 0",
                     size_count(settings.type) == 1 || settings.from_to
                         ? "a number"
                         : fmt::format("{} numbers", size_count(settings.type)));
    }
  } else if (const MassProperties* fitted = is_primitive ? mesh->properties(false) : nullptr) {
    body_from_geom =
        body_from_geom * fit_to_mesh(*fitted, description.compiler.fit_to_bounds, settings);
    mesh = nullptr;
  } else if (is_primitive && mesh->shape.asset.data) {
    reading_.warn(element, "no primitive fits a mesh without volume, so the mesh itself is used");
  }

  Shape shape = mesh != nullptr
                    ? Shape{mesh->shape, body_from_geom * mesh->geom_from_mesh}
                    : Shape{primitive_geometry(settings.type, settings.size), body_from_geom};
  geom.solid = shape;
  geom.solid->collision = true;
  if (settings.type == GeomType::kPlane) {
    shape.geometry = drawn_plane(settings.size, body_from_geom, body);
  }
  geom.visual = drawn(std::move(shape), element, settings, description);
  const auto [first_group, last_group] = description.compiler.mass_groups;
  const auto group = static_cast<double>(settings.group);
  if (body.weighs_geoms && group >= first_group && group <= last_group) {
    weigh(settings, mesh, body_from_geom, body);
  }
  return geom;
}

Site GeomReader::read_site(const Element& element, GeomSettings settings,
                           const Description& description,
                           const Eigen::Isometry3d& body_from_frame) {
  settings.read(element, description.compiler);
  Site site{.element = &element, .body_from_site = body_from_frame * place_geom(element, settings)};
  if (size_count(settings.type) > 0 && has_positive_size(settings)) {
    site.visual = drawn({primitive_geometry(settings.type, settings.size), site.body_from_site},
                        element, settings, description);
  }
  return site;
}

std::optional<Shape> GeomReader::drawn(Shape shape, const Element& element,
                                       const GeomSettings& settings,
                                       const Description& description) {
  if (settings.group >= kFirstHiddenGroup) return std::nullopt;
  const std::optional<std::string> material = materials_.of(element, settings, description);
  if (!material) return std::nullopt;
  shape.material = *material;
  return shape;
}

void GeomReader::weigh(const GeomSettings& settings, MeshAsset* mesh,
                       const Eigen::Isometry3d& body_from_geom, Body& body) {
  if (settings.mass_kg.value_or(settings.density) == 0 || settings.type == GeomType::kPlane) return;
  double measure = 0;
  Eigen::Vector3d center = body_from_geom.translation();
  if (mesh == nullptr) {
    measure = primitive_measure(settings.type, settings.size, settings.is_shell);
  } else if (const MassProperties* properties = mesh->properties(settings.is_shell)) {
    measure = properties->measure;
    center = body_from_geom * properties->geom_from_principal.translation();
  } else {
    reading_.warn(*body.element,
                  "a mesh is missing or has no volume, so these bodies' masses are incomplete");
  }
  body.geom_mass.add(settings.mass_kg.value_or(settings.density * measure), center);
}

}  // namespace rigcast::formats::mjcf
