#include "wire/rig.h"

#include "model/error.h"
#include "wire/enums.h"
#include "wire/geometry.h"

namespace rigcast::wire {
namespace {

constexpr EnumTable<v1::UpAxis, UpAxis, 4> kUpAxes{{{v1::UP_AXIS_X, UpAxis::kX},
                                                    {v1::UP_AXIS_Y, UpAxis::kY},
                                                    {v1::UP_AXIS_Z, UpAxis::kZ},
                                                    {v1::UP_AXIS_UNSPECIFIED, UpAxis::kZ}}};

Skin read_skin(const v1::Skin& given) {
  Skin skin{.name = given.name(), .nodes = {given.nodes().begin(), given.nodes().end()}};
  in_context("skin", skin.name, [&] {
    for (const v1::Transform& bind : given.inverse_binds()) {
      skin.node_from_mesh.push_back(read(bind));
    }
  });
  return skin;
}

// `Message` is v1::Rig or v1::Part.
template <class Message>
Graph read_graph(const Message& given) {
  Graph graph;
  graph.nodes.reserve(given.nodes_size());
  for (const v1::Node& node : given.nodes()) graph.nodes.push_back(read(node));
  for (const v1::Skin& skin : given.skins()) graph.skins.push_back(read_skin(skin));
  for (const v1::Clip& clip : given.clips()) graph.clips.push_back(read(clip));
  return graph;
}

template <class Message>
void write_graph(const Graph& graph, Message& out) {
  for (const Node& node : graph.nodes) write(node, *out.add_nodes());
  for (const Skin& skin : graph.skins) {
    v1::Skin& written = *out.add_skins();
    written.set_name(skin.name);
    written.mutable_nodes()->Add(skin.nodes.begin(), skin.nodes.end());
    for (const Eigen::Affine3d& bind : skin.node_from_mesh) {
      write(bind, *written.add_inverse_binds());
    }
  }
  for (const Clip& clip : graph.clips) write(clip, *out.add_clips());
}

}  // namespace

Node read(const v1::Node& node) {
  return in_context("node", node.name(), [&] {
    Node result{.name = node.name(),
                .parent = node.parent(),
                .parent_from_joint = read(node.transform()),
                .material = node.material(),
                .part = node.part(),
                .skin = node.skin(),
                .mass_kg = node.mass(),
                .center_of_mass = read(node.center_of_mass(), "the centre of mass")};
    if (node.has_joint()) result.joint = read(node.joint());
    for (const v1::Shape& shape : node.shapes()) result.shapes.push_back(read(shape));
    return result;
  });
}

void write(const Node& node, v1::Node& out) {
  out.set_name(node.name);
  out.set_parent(node.parent);
  if (!node.parent_from_joint.matrix().isIdentity(0)) {
    write(node.parent_from_joint, *out.mutable_transform());
  }
  if (node.joint) write(*node.joint, *out.mutable_joint());
  for (const Shape& shape : node.shapes) write(shape, *out.add_shapes());
  out.set_material(node.material);
  out.set_part(node.part);
  out.set_skin(node.skin);
  out.set_mass(node.mass_kg);
  if (!node.center_of_mass.isZero(0)) write(node.center_of_mass, *out.mutable_center_of_mass());
}

Part read(const v1::Part& part) {
  return in_context("part", part.name(), [&] {
    if (!part.file().empty() && part.nodes_size() + part.skins_size() + part.clips_size() > 0) {
      refuse("it takes either a file or nodes of its own");
    }
    return Part{.name = part.name(), .file = part.file(), .graph = read_graph(part)};
  });
}

void require_known_version(const v1::Rig& rig) {
  if (rig.version() > kRigVersion) {
    refuse("the rig is of format version {}, and this rigcast reads up to {}; upgrade rigcast",
           rig.version(), kRigVersion);
  }
}

Rig read(const v1::Rig& rig) {
  require_known_version(rig);
  Rig result{.graph = read_graph(rig),
             .up_axis = read_enum(kUpAxes, rig.up_axis(), "up axis"),
             .metres_per_unit = rig.metres_per_unit(),
             .size = rig.size()};
  for (const v1::Part& part : rig.parts()) result.parts.push_back(read(part));
  for (const v1::Material& material : rig.materials()) result.materials.push_back(read(material));
  return result;
}

void write(const Rig& rig, v1::Rig& out) {
  out.set_version(kRigVersion);
  out.set_up_axis(to_wire(rig.up_axis));
  out.set_metres_per_unit(rig.metres_per_unit);
  out.set_size(rig.size);
  for (const Material& material : rig.materials) write(material, *out.add_materials());
  for (const Part& part : rig.parts) {
    v1::Part& written = *out.add_parts();
    written.set_name(part.name);
    if (part.graph.nodes.empty()) written.set_file(part.file);
    write_graph(part.graph, written);
  }
  write_graph(rig.graph, out);
}

v1::UpAxis to_wire(UpAxis axis) { return write_enum(kUpAxes, axis); }

}  // namespace rigcast::wire
