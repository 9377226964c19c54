#include "common/formats/xml/read.h"

#include <tinyxml2.h>

#include <filesystem>
#include <utility>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/formats/reading/unique_names.h"
#include "common/formats/table/format.h"
#include "common/formats/xml/parse.h"

namespace rigcast::formats {
namespace {

std::string outermost_tag(std::string_view bytes) {
  tinyxml2::XMLDocument document;
  return parse_xml(bytes, document).Name();
}

// A rig of one node, as any mesh file makes.
ModelFile read_collada_as_model(const std::string& name, std::string_view bytes, Sources& sources) {
  MeshFile mesh = read_mesh_file(name + ".dae", bytes, sources);
  Rig rig{.materials = std::move(mesh.materials),
          .up_axis = mesh.up_axis,
          .metres_per_unit = mesh.metres_per_unit};
  UniqueNames names;
  for (Material& material : rig.materials) {
    material.name = names.take(material.name.empty() ? "material" : printable(material.name));
  }
  MeshShape shape{.asset = {.data = std::make_shared<const Mesh>(std::move(mesh.mesh))}};
  shape.materials.reserve(mesh.primitive_materials.size());
  for (const int index : mesh.primitive_materials) {
    shape.materials.push_back(index < 0 ? "" : rig.materials[index].name);
  }
  rig.graph.nodes.push_back({.name = printable(std::filesystem::path(name).stem().string()),
                             .shapes = {Shape{std::move(shape)}}});
  return {.rig = std::move(rig)};
}

}  // namespace

std::optional<ModelFile> read_xml(const std::string& name, std::string_view bytes,
                                  Sources& sources) {
  const std::string tag = outermost_tag(bytes);
  if (tag == "COLLADA") return read_collada_as_model(name, bytes, sources);
  if (tag == "robot") return format_with_extension(".urdf").read_model(name, bytes, sources);
  if (tag == "mujoco" || tag == "mujocoinclude") {
    return format_with_extension(".mjcf").read_model(name, bytes, sources);
  }
  refuse("its outermost element is {}; a model's is mujoco (MJCF), robot (URDF) or COLLADA",
         excerpt(tag));
}

}  // namespace rigcast::formats
