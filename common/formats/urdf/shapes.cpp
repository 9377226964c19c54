#include "common/formats/urdf/shapes.h"

#include <algorithm>

namespace rigcast::formats {

UrdfShapes::UrdfShapes(const UrdfElement& robot, Warn warn) : warn_(std::move(warn)) {
  // A visual may name a material that only a later one describes.
  for (const UrdfElement& material : robot.children("material")) define(material);
  for (const UrdfElement& link : robot.children("link")) {
    for (const UrdfElement& visual : link.children("visual")) {
      if (const auto material = visual.child("material")) define(*material);
    }
  }
}

std::string UrdfShapes::define(const UrdfElement& material) {
  const auto color = material.child("color");
  const auto texture = material.child("texture");
  const std::string file = texture ? texture->text("filename", "") : "";
  const bool colored = color && color->has("rgba");
  if (!colored && file.empty()) return "";

  const std::string name = material.text("name", "");
  const std::vector<double> rgba = colored ? color->numbers("rgba", 4) : std::vector(4, 1.0);
  const auto [entry, fresh] = by_content_.try_emplace({name, rgba, file});
  if (fresh) {
    if (std::ranges::any_of(rgba, [](double x) { return x < 0 || x > 1; })) {
      warn_(*color, "'rgba' is clamped to the range 0 to 1");
    }
    entry->second = names_.take(name.empty() ? "material" : name);
    by_name_.try_emplace(name, entry->second);
    materials_.push_back({.name = entry->second,
                          .color_srgb = Eigen::Vector4d(rgba.data()).cwiseMax(0).cwiseMin(1),
                          .texture = {.image = {.file = file}}});
  }
  return entry->second;
}

std::string UrdfShapes::material_of(const UrdfElement& visual) {
  const auto material = visual.child("material");
  if (!material) return "";
  if (std::string defined = define(*material); !defined.empty()) return defined;
  const std::string name = material->text("name", "");
  if (name.empty()) return "";
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  warn_(*material, "the file gives it no colour or texture");
  by_name_[name] = "";
  return "";
}

std::optional<Shape> UrdfShapes::shape_of(const UrdfElement& holder) const {
  const auto geometry = holder.child("geometry");
  const auto kinds = geometry ? geometry->children() : std::vector<UrdfElement>();
  if (kinds.empty()) {
    warn_(holder, "it has no geometry");
    return std::nullopt;
  }
  const UrdfElement& kind = kinds.front();
  Shape shape{.node_from_shape = holder.origin()};
  if (kind.tag() == "box") {
    shape.geometry = Box{kind.vector("size")};
  } else if (kind.tag() == "sphere") {
    shape.geometry = Sphere{kind.number("radius")};
  } else if (kind.tag() == "cylinder") {
    shape.geometry = Cylinder{kind.number("radius"), kind.number("length")};
  } else if (kind.tag() == "capsule") {
    shape.geometry = Capsule{kind.number("radius"), kind.number("length")};
  } else if (kind.tag() == "mesh") {
    shape.geometry = MeshShape{.asset = {.file = kind.text("filename")}};
    shape.node_from_shape.scale(kind.vector("scale", Eigen::Vector3d::Ones()));
  } else {
    warn_(kind, "this kind of geometry is left out");
    return std::nullopt;
  }
  return shape;
}

std::vector<Shape> UrdfShapes::read(const UrdfElement& link) {
  std::vector<Shape> shapes;
  for (const UrdfElement& visual : link.children("visual")) {
    if (std::optional<Shape> shape = shape_of(visual)) {
      shape->material = material_of(visual);
      shapes.push_back(std::move(*shape));
    }
  }
  for (const UrdfElement& collision : link.children("collision")) {
    if (std::optional<Shape> shape = shape_of(collision)) {
      shape->collision = true;
      shapes.push_back(std::move(*shape));
    }
  }
  return shapes;
}

}  // namespace rigcast::formats
