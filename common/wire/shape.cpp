#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "common/wire/rig.h"

namespace rigcast::wire {
namespace {

// A size that is left out would read as zero, and the shape would silently not show.
void require_given(bool given, std::string_view shape, std::string_view fields) {
  if (!given) refuse("a {} needs {}", shape, fields);
}

template <class Round, class Message>
Round read_round(const Message& given, std::string_view shape) {
  require_given(given.has_radius(), shape, "a radius");
  return {given.radius()};
}

template <class Long, class Message>
Long read_long(const Message& given, std::string_view shape) {
  require_given(given.has_radius() && given.has_length(), shape, "a radius and a length");
  return {given.radius(), given.length()};
}

MeshShape read_mesh_source(const v1::Shape::MeshSource& given) {
  require_given(!given.file().empty() || !given.hash().empty(), "mesh", "a file");
  MeshShape mesh{.asset = {.file = given.file(), .hash = given.hash()},
                 .materials = {given.materials().begin(), given.materials().end()},
                 .name = given.name(),
                 .morph_names = {given.morph_names().begin(), given.morph_names().end()},
                 .extras = given.extras()};
  if (given.has_examples()) {
    require_given(given.hash().empty(), "mesh with examples", "a file and no hash");
    mesh.examples = read(given.examples());
  }
  return mesh;
}

Geometry read_geometry(const v1::Shape& shape) {
  switch (shape.geometry_case()) {
    case v1::Shape::kBox:
      require_given(shape.box().has_size(), "box", "a size");
      return Box{read(shape.box().size(), "the box's size")};
    case v1::Shape::kSphere:
      return read_round<Sphere>(shape.sphere(), "sphere");
    case v1::Shape::kEllipsoid:
      require_given(shape.ellipsoid().has_radii(), "shape that is an ellipsoid", "radii");
      return Ellipsoid{read(shape.ellipsoid().radii(), "the ellipsoid's radii")};
    case v1::Shape::kCylinder:
      return read_long<Cylinder>(shape.cylinder(), "cylinder");
    case v1::Shape::kCapsule:
      return read_long<Capsule>(shape.capsule(), "capsule");
    case v1::Shape::kCone:
      return read_long<Cone>(shape.cone(), "cone");
    case v1::Shape::kPlane:
      return Plane{};
    case v1::Shape::kRectangle:
      require_given(shape.rectangle().has_size(), "rectangle", "a size");
      return Rectangle{{shape.rectangle().size().x(), shape.rectangle().size().y()}};
    case v1::Shape::kCircle:
      return read_round<Circle>(shape.circle(), "circle");
    case v1::Shape::kMesh:
      return read_mesh_source(shape.mesh());
    case v1::Shape::GEOMETRY_NOT_SET:
      break;
  }
  refuse("a shape needs a geometry, such as box, sphere or mesh");
}

struct GeometryWriter {
  v1::Shape* out;

  template <class Long, class Message>
  static void write_long(const Long& shape, Message& message) {
    message.set_radius(shape.radius);
    message.set_length(shape.length);
  }

  void operator()(const Box& box) const { write(box.size, *out->mutable_box()->mutable_size()); }
  void operator()(const Sphere& sphere) const { out->mutable_sphere()->set_radius(sphere.radius); }
  void operator()(const Cylinder& shape) const { write_long(shape, *out->mutable_cylinder()); }
  void operator()(const Capsule& capsule) const { write_long(capsule, *out->mutable_capsule()); }
  void operator()(const Cone& cone) const { write_long(cone, *out->mutable_cone()); }
  void operator()(const Plane& /*plane*/) const { out->mutable_plane(); }
  void operator()(const Circle& circle) const { out->mutable_circle()->set_radius(circle.radius); }

  void operator()(const Ellipsoid& ellipsoid) const {
    write(ellipsoid.radii, *out->mutable_ellipsoid()->mutable_radii());
  }

  void operator()(const Rectangle& rectangle) const {
    out->mutable_rectangle()->mutable_size()->set_x(rectangle.size.x());
    out->mutable_rectangle()->mutable_size()->set_y(rectangle.size.y());
  }

  void operator()(const MeshShape& mesh) const {
    out->mutable_mesh()->set_file(mesh.asset.file);
    out->mutable_mesh()->set_hash(mesh.asset.hash);
    out->mutable_mesh()->mutable_materials()->Add(mesh.materials.begin(), mesh.materials.end());
    if (mesh.examples) write(*mesh.examples, *out->mutable_mesh()->mutable_examples());
    out->mutable_mesh()->set_name(mesh.name);
    out->mutable_mesh()->mutable_morph_names()->Add(mesh.morph_names.begin(),
                                                    mesh.morph_names.end());
    out->mutable_mesh()->set_extras(mesh.extras);
  }
};

}  // namespace

Shape read(const v1::Shape& shape) {
  return {.geometry = read_geometry(shape),
          .node_from_shape = read(shape.transform()),
          .material = shape.material(),
          .collision = shape.collision()};
}

void write(const Shape& shape, v1::Shape& out) {
  std::visit(GeometryWriter{&out}, shape.geometry);
  if (!shape.node_from_shape.matrix().isIdentity(0)) {
    write(shape.node_from_shape, *out.mutable_transform());
  }
  out.set_material(shape.material);
  out.set_collision(shape.collision);
}

}  // namespace rigcast::wire
