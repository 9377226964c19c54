#include "common/wire/rig.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/wire/enums.h"
#include "common/wire/geometry.h"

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
  for (const v1::Loop& loop : given.loops()) graph.loops.push_back(read(loop));
  for (const v1::Exclusion& exclusion : given.exclusions())
    graph.exclusions.push_back(read(exclusion));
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
  for (const Loop& loop : graph.loops) write(loop, *out.add_loops());
  for (const Exclusion& exclusion : graph.exclusions) {
    v1::Exclusion& written = *out.add_exclusions();
    written.set_node(exclusion.node);
    written.set_other_node(exclusion.other_node);
  }
}

bool has_version_2_looks(const v1::Material& material) {
  const v1::Texture& texture = material.texture();
  return texture.mag_filter() != v1::FILTER_UNSPECIFIED ||
         texture.min_filter() != v1::FILTER_UNSPECIFIED ||
         texture.mipmaps() != v1::MIPMAPS_UNSPECIFIED || texture.uv_set() != 0 ||
         material.has_metallic_roughness_texture() || material.has_normal_texture() ||
         material.has_normal_scale() || material.has_occlusion_texture() ||
         material.has_occlusion_strength() || material.has_emissive() ||
         material.has_emissive_texture() || material.has_emissive_strength() || material.unlit() ||
         !material.extras().empty();
}

bool has_names_or_extras(const v1::Node& node) {
  return !node.extras().empty() || std::ranges::any_of(node.shapes(), [](const v1::Shape& shape) {
    const v1::Shape::MeshSource& mesh = shape.mesh();
    return !mesh.name().empty() || !mesh.morph_names().empty() || !mesh.extras().empty();
  });
}

bool has_copyright_or_extras(const Rig& rig) {
  return !rig.copyright.empty() || !rig.extras.empty() || !rig.asset_extras.empty() ||
         !rig.scene_extras.empty();
}

template <class Message>
bool needs_version_2(const Message& graph) {
  return !graph.loops().empty() || !graph.exclusions().empty() ||
         std::ranges::any_of(graph.nodes(), [](const v1::Node& node) {
           const v1::Joint& joint = node.joint();
           return node.keep_materials() || joint.passive() || joint.max_speed() != 0 ||
                  joint.max_slide_speed() != 0 || has_names_or_extras(node);
         });
}

bool has_pins_or_shapes(const Graph& graph) {
  return std::ranges::any_of(graph.clips, [](const Clip& clip) {
    return clip.motion.data &&
           !(clip.motion.data->pins.empty() && clip.motion.data->shapes.empty());
  });
}

}  // namespace

Exclusion read(const v1::Exclusion& exclusion) {
  return {exclusion.node(), exclusion.other_node()};
}

Node read(const v1::Node& node) {
  return in_context("node", node.name(), [&] {
    Node result{.name = node.name(),
                .parent = node.parent(),
                .parent_from_joint = read(node.transform()),
                .material = node.material(),
                .part = node.part(),
                .skin = node.skin(),
                .mass_kg = node.mass(),
                .center_of_mass = read(node.center_of_mass(), "the centre of mass"),
                .keeps_materials = node.keep_materials(),
                .extras = node.extras()};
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
  out.set_keep_materials(node.keeps_materials);
  out.set_extras(node.extras);
  out.set_mass(node.mass_kg);
  if (!node.center_of_mass.isZero(0)) write(node.center_of_mass, *out.mutable_center_of_mass());
}

Part read(const v1::Part& part) {
  return in_context("part", part.name(), [&] {
    if (!part.file().empty() && part.nodes_size() + part.skins_size() + part.clips_size() +
                                        part.loops_size() + part.exclusions_size() >
                                    0) {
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
             .size = rig.size(),
             .copyright = rig.copyright(),
             .extras = rig.extras(),
             .asset_extras = rig.asset_extras(),
             .scene_extras = rig.scene_extras()};
  for (const v1::Part& part : rig.parts()) result.parts.push_back(read(part));
  for (const v1::Material& material : rig.materials()) result.materials.push_back(read(material));
  for (const v1::Bone& bone : rig.bones()) result.bones.push_back({bone.role(), bone.node()});
  return result;
}

void write(const Rig& rig, v1::Rig& out) {
  out.set_up_axis(to_wire(rig.up_axis));
  out.set_metres_per_unit(rig.metres_per_unit);
  out.set_size(rig.size);
  out.set_copyright(rig.copyright);
  out.set_extras(rig.extras);
  out.set_asset_extras(rig.asset_extras);
  out.set_scene_extras(rig.scene_extras);
  for (const Material& material : rig.materials) write(material, *out.add_materials());
  for (const Part& part : rig.parts) {
    v1::Part& written = *out.add_parts();
    written.set_name(part.name);
    if (part.graph.nodes.empty()) written.set_file(part.file);
    write_graph(part.graph, written);
  }
  write_graph(rig.graph, out);
  for (const BoneCorrection& bone : rig.bones) {
    v1::Bone& written = *out.add_bones();
    written.set_role(bone.role);
    written.set_node(bone.node);
  }
  const bool is_version_2 = !rig.bones.empty() || needs_version_2(out) ||
                            has_copyright_or_extras(rig) ||
                            std::ranges::any_of(out.materials(), has_version_2_looks) ||
                            std::ranges::any_of(out.parts(), needs_version_2<v1::Part>);
  const bool has_new_clips = has_pins_or_shapes(rig.graph) ||
                             std::ranges::any_of(rig.parts, has_pins_or_shapes, &Part::graph);
  out.set_version(is_version_2 || has_new_clips ? 2 : 1);
}

v1::UpAxis to_wire(UpAxis axis) { return write_enum(kUpAxes, axis); }

}  // namespace rigcast::wire
