#include "common/formats/urdf/shapes.h"

#include <algorithm>

#include "common/files/locate.h"
#include "common/model/validate.h"

namespace rigcast::formats {
namespace {

// Runs a check of the model's, and puts the element's place before what that refuses.
template <class Check>
void check_at(const UrdfElement& element, Check check) {
  try {
    check();
  } catch (const Error& error) {
    element.reject("{}", error.what());
  }
}

std::vector<double> urdf_rgba(const UrdfElement& color, const UrdfWarnings& warnings) {
  std::vector<double> rgba = color.numbers("rgba");
  if (rgba.size() != 3) return color.numbers("rgba", 4);
  warnings.add(color, "'rgba' has three numbers, so the colour is opaque");
  rgba.push_back(1);
  return rgba;
}

Geometry urdf_primitive(const UrdfElement& kind) {
  const std::string_view tag = kind.tag();
  if (tag == "box") return Box{kind.vector("size")};
  if (tag == "sphere") return Sphere{kind.number("radius")};
  if (tag == "cylinder") return Cylinder{kind.number("radius"), kind.number("length")};
  if (tag == "capsule" || tag == "drake:capsule") {
    return Capsule{kind.number("radius"), kind.number("length")};
  }
  if (tag == "drake:ellipsoid") {
    return Ellipsoid{Eigen::Vector3d(kind.number("a"), kind.number("b"), kind.number("c"))};
  }
  kind.reject("this kind of geometry is unknown");
}

bool is_gltf_name(const std::string& file) {
  const std::string extension = files::extension_of(file);
  return extension == ".gltf" || extension == ".glb" || extension == ".vrm";
}

}  // namespace

UrdfShapes::UrdfShapes(const UrdfElement& robot, const std::string& file, const Sources& sources,
                       const UrdfWarnings& warnings)
    : file_(file), sources_(sources), warnings_(warnings) {
  // A visual may name a material that only a later one describes.
  std::vector<UrdfElement> materials = robot.children("material");
  for (const UrdfElement& link : robot.children("link")) {
    for (const UrdfElement& visual : link.children("visual")) {
      if (const auto material = visual.child("material")) materials.push_back(*material);
    }
  }
  for (const UrdfElement& material : materials) {
    warnings_.attempt(material, [&] { define(material); });
  }
}

std::string UrdfShapes::file_of(const UrdfElement& element) const {
  std::string reference = sources_.reference_to_try(file_, element.text("filename"));
  check_at(element, [&] { require_name(resolve_name(file_, reference), "file"); });
  return reference;
}

std::string UrdfShapes::define(const UrdfElement& material) {
  const auto color = material.child("color");
  const auto texture = material.child("texture");
  const std::string file = texture && texture->has("filename") ? file_of(*texture) : "";
  const bool colored = color && color->has("rgba");
  if (!colored && file.empty()) return "";

  const std::string name = material.text("name", "");
  if (!name.empty()) check_at(material, [&] { require_name(name, "material"); });
  const std::vector<double> rgba = colored ? urdf_rgba(*color, warnings_) : std::vector(4, 1.0);
  const auto [entry, fresh] = by_content_.try_emplace({name, rgba, file});
  if (fresh) {
    if (std::ranges::any_of(rgba, [](double x) { return x < 0 || x > 1; })) {
      warnings_.add(*color, "'rgba' is clamped to the range 0 to 1");
    }
    entry->second = names_.take(name.empty() ? "material" : name);
    by_name_.try_emplace(name, entry->second);
    materials_.push_back({.name = entry->second,
                          .color_srgb = Eigen::Vector4d(rgba.data()).cwiseMax(0).cwiseMin(1),
                          .texture = {.image = {.file = file}}});
  }
  return entry->second;
}

std::string UrdfShapes::material_of(const UrdfElement& material) {
  if (std::string defined = define(material); !defined.empty()) return defined;
  const std::string name = material.text("name", "");
  if (name.empty()) return "";
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  warnings_.add(material, "the file gives it no colour or texture");
  by_name_[name] = "";
  return "";
}

void UrdfShapes::place_mesh(const UrdfElement& mesh, Shape& shape) const {
  const std::string file = file_of(mesh);
  shape.geometry = MeshShape{.asset = {.file = file}};
  if (mesh.has("scale") && mesh.numbers("scale").size() == 1) {
    warnings_.add(mesh, "'scale' has one number, which is used for all three axes");
    shape.node_from_shape.scale(mesh.number("scale"));
  } else {
    shape.node_from_shape.scale(mesh.vector("scale", Eigen::Vector3d::Ones()));
  }
  if (is_gltf_name(file) && !sources_.options().keep_gltf_axes) {
    Eigen::Matrix3d z_up_from_y_up;
    z_up_from_y_up << 1, 0, 0, 0, 0, -1, 0, 1, 0;
    shape.node_from_shape.linear() = shape.node_from_shape.linear() * z_up_from_y_up;
  }
}

Shape UrdfShapes::shape_of(const UrdfElement& holder) const {
  const auto geometry = holder.child("geometry");
  const auto kinds = geometry ? geometry->children() : std::vector<UrdfElement>();
  if (kinds.empty()) holder.reject("it has no geometry");
  if (kinds.size() > 1) warnings_.add(kinds[1], "a <geometry> holds one shape, so it is left out");
  const UrdfElement& kind = kinds.front();
  Shape shape{.node_from_shape = holder.origin(), .collision = holder.tag() == "collision"};
  if (kind.tag() == "mesh") {
    place_mesh(kind, shape);
  } else {
    shape.geometry = urdf_primitive(kind);
  }
  check_at(kind, [&] { validate_geometry(shape); });
  return shape;
}

std::vector<Shape> UrdfShapes::read(const UrdfElement& link) {
  std::vector<Shape> shapes;
  for (const UrdfElement& visual : link.children("visual")) {
    if (!warnings_.attempt(visual, [&] { shapes.push_back(shape_of(visual)); })) continue;
    if (const auto material = visual.child("material")) {
      warnings_.attempt(*material, [&] { shapes.back().material = material_of(*material); });
    }
  }
  for (const UrdfElement& collision : link.children("collision")) {
    warnings_.attempt(collision, [&] { shapes.push_back(shape_of(collision)); });
  }
  return shapes;
}

}  // namespace rigcast::formats
