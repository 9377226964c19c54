#include "common/model/validate.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/name_index.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace {

// What a graph's nodes may refer to.
struct Names {
  NameIndex materials{"material"};
  NameIndex parts{"part"};
};

void require_between(double number, double lower, double upper, std::string_view what) {
  if (!(number >= lower && number <= upper)) {
    refuse("{} is {}; it must be from {:g} to {:g}", what, number, lower, upper);
  }
}

void check_transform(const Eigen::Affine3d& transform) {
  require_finite({transform.data(), 16}, "a transform");
}

void check_axis(const Eigen::Vector3d& axis, std::string_view what) {
  require_finite({axis.data(), 3}, what);
  if (axis.squaredNorm() < 1e-200) refuse("{} is zero", what);
}

void check_range(const Range& range) {
  if (range.lower != -kUnbounded) require_finite({&range.lower, 1}, "the lower limit");
  if (range.upper != kUnbounded) require_finite({&range.upper, 1}, "the upper limit");
  if (range.lower > range.upper) {
    refuse("the lower limit {} is above the upper limit {}", range.lower, range.upper);
  }
}

void check_rotation_limits(const RotationLimits& limits) {
  // People write pi as 3.1416 or 3.15, and degrees by mistake.
  constexpr double kHalfTurn = 3.15;
  check_axis(limits.twist_axis, "the twist axis");
  require_between(limits.swing_rad, 0, kHalfTurn, "the swing limit, in radians,");
  check_range(limits.twist_rad);
  for (const double bound : {limits.twist_rad.lower, limits.twist_rad.upper}) {
    if (std::isfinite(bound)) {
      require_between(bound, -kHalfTurn, kHalfTurn, "a twist limit, in radians,");
    }
  }
}

void check_axes(const Joint& joint) {
  if (channel_slice(joint, Channel::kValues).width == 0) return;
  check_axis(joint.axis, "the axis");
  if (is_scalar(joint.kind) || joint.second_axis.isZero(0)) return;
  check_axis(joint.second_axis, "the second axis");
  if (joint.axis.normalized().cross(joint.second_axis.normalized()).norm() < 1e-6) {
    refuse("its two axes are parallel");
  }
}

void check_rest(const Joint& joint) {
  if (joint.rest.empty()) return;
  if (std::ssize(joint.rest) != value_count(joint)) {
    refuse("it has {} rest values, not {}", joint.rest.size(), value_count(joint));
  }
  require_finite(joint.rest, "a rest value");
  if (std::cmp_greater(channel_slice(joint, Channel::kWeights).width, kMaxMorphTargets)) {
    refuse("it has more than {} morph weights", kMaxMorphTargets);
  }
  if (const Slice rotation = channel_slice(joint, Channel::kRotation); rotation.width > 0) {
    unit_quaternion(Eigen::Quaterniond(&joint.rest[rotation.offset]));
  }
}

void check_joint(const Joint& joint) {
  check_axes(joint);
  for (int i = 0; i < limit_count(joint.kind); ++i) check_range(joint.limits.at(i));
  check_rotation_limits(joint.rotation_limits);
  check_rest(joint);
  if (!(joint.speed_limits.turn_rad_per_s > 0 && joint.speed_limits.slide_per_s > 0)) {
    refuse("a speed limit must be above 0");
  }
  if (!joint.mimic) return;
  if (!is_scalar(joint.kind)) refuse("a {} joint cannot mimic another", to_string(joint.kind));
  require_name(joint.mimic->leader, "mimic leader");
  require_finite(std::array{joint.mimic->multiplier, joint.mimic->offset}, "the mimic");
}

bool is_deformable(const Shape& shape) {
  const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
  return mesh != nullptr && mesh->asset.data && mesh->asset.data->deformable();
}

void check_shape(const Shape& shape, const Names& names) {
  validate_geometry(shape);
  if (!shape.material.empty()) (void)names.materials.at(shape.material);
  if (const auto* mesh = std::get_if<MeshShape>(&shape.geometry)) {
    if (!mesh->asset.file.empty()) require_name(mesh->asset.file, "mesh file");
    for (const std::string& material : mesh->materials) {
      if (!material.empty()) (void)names.materials.at(material);
    }
  }
}

void check_labels(const Node& node) {
  require_utf8(node.extras, "extras");
  for (const Shape& shape : node.shapes) {
    const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    if (mesh == nullptr) continue;
    require_utf8(mesh->extras, "extras");
    if (!mesh->name.empty()) require_name(mesh->name, "mesh");
    for (const std::string& name : mesh->morph_names) {
      if (!name.empty()) require_name(name, "morph target");
    }
  }
}

void check_node(const Node& node, const Names& names, const NameIndex& skins) {
  check_transform(node.parent_from_joint);
  if (!node.parent.empty()) require_name(node.parent, "parent");
  if (!node.material.empty()) (void)names.materials.at(node.material);
  if (!node.part.empty()) (void)names.parts.at(node.part);
  if (!node.skin.empty()) (void)skins.at(node.skin);
  require_between(node.mass_kg, 0, kMaxMagnitude, "the mass");
  require_finite({node.center_of_mass.data(), 3}, "the centre of mass");
  for (const Shape& shape : node.shapes) check_shape(shape, names);
  if (std::ranges::count_if(node.shapes, is_deformable) > 1) {
    refuse("it has several deformable meshes; give each a node of its own");
  }
}

void check_skin(const Skin& skin) {
  if (skin.nodes.size() != skin.node_from_mesh.size()) {
    refuse("it has {} nodes but {} inverse binds", skin.nodes.size(), skin.node_from_mesh.size());
  }
  for (const std::string& node : skin.nodes) require_name(node, "node");
  for (const Eigen::Affine3d& node_from_mesh : skin.node_from_mesh) check_transform(node_from_mesh);
}

void check_loop_frame(const Eigen::Isometry3d& frame) {
  require_finite({frame.data(), 16}, "a frame");
  if (!frame.linear().isUnitary(1e-6) || frame.linear().determinant() < 0) {
    refuse("a frame may not scale, shear or mirror; give it a translation and a rotation only");
  }
}

void check_loop(const Loop& loop) {
  if (loop.node.empty()) refuse("a loop names no node; give it 'node'");
  require_name(loop.node, "node");
  if (!loop.other_node.empty()) require_name(loop.other_node, "node");
  if (!loop.name.empty()) require_name(loop.name, "loop");
  in_context("loop", loop.name.empty() ? loop.node : loop.name, [&] {
    check_loop_frame(loop.node_from_joint);
    check_loop_frame(loop.other_from_joint);
  });
}

void check_exclusion(const Exclusion& exclusion) {
  if (exclusion.node.empty() || exclusion.other_node.empty()) {
    refuse("an exclusion needs both 'node' and 'other_node'");
  }
  require_name(exclusion.node, "node");
  require_name(exclusion.other_node, "node");
  if (exclusion.node == exclusion.other_node) {
    refuse("an exclusion names node '{}' twice; give it two nodes", exclusion.node);
  }
}

void check_graph(const Graph& graph, const Names& names) {
  NameIndex skins("skin");
  for (const Skin& skin : graph.skins) {
    require_name(skin.name, "skin");
    skins.add(skin.name, 0);
    in_context("skin", skin.name, [&] { check_skin(skin); });
  }
  for (const Clip& clip : graph.clips) require_name(clip.name, "clip");
  for (const Loop& loop : graph.loops) check_loop(loop);
  for (const Exclusion& exclusion : graph.exclusions) check_exclusion(exclusion);
  for (const Node& node : graph.nodes) {
    require_name(node.name, "node");
    in_context("node", node.name, [&] {
      check_node(node, names, skins);
      check_labels(node);
    });
    if (!node.joint) continue;
    const std::string& name = node.joint->name.empty() ? node.name : node.joint->name;
    require_name(name, "joint");
    in_context("joint", name, [&] { check_joint(*node.joint); });
  }
}

void check_material(const Material& material) {
  for (const double channel : material.color_srgb) require_between(channel, 0, 1, "a colour");
  require_between(material.alpha_cutoff, 0, 1, "the alpha cutoff");
  require_between(material.metallic, 0, 1, "metallic");
  require_between(material.roughness, 0, 1, "the roughness");
  require_between(material.normal_scale, -kMaxMagnitude, kMaxMagnitude, "the normal scale");
  require_between(material.occlusion_strength, 0, 1, "the occlusion strength");
  for (const double channel : material.emissive_srgb) require_between(channel, 0, 1, "a colour");
  require_between(material.emissive_strength, 0, kMaxMagnitude, "the emissive strength");
  require_utf8(material.extras, "extras");
  for (const Texture* texture : textures_of(material)) {
    if (!texture->image.file.empty()) require_name(texture->image.file, "texture file");
    require_between(texture->uv_set, 0, kMaxUvSets - 1, "a texture's uv_set");
  }
}

}  // namespace

void validate(const Rig& rig) {
  if (rig.graph.nodes.empty()) refuse("the rig has no nodes");
  require_between(rig.size, 0, kMaxMagnitude, "the rig's size");
  require_between(rig.metres_per_unit, 0, kMaxMagnitude, "metres_per_unit");
  require_utf8(rig.copyright, "copyright");
  for (const std::string* extras : {&rig.extras, &rig.asset_extras, &rig.scene_extras}) {
    require_utf8(*extras, "extras");
  }

  Names names;
  for (const Material& material : rig.materials) {
    require_name(material.name, "material");
    names.materials.add(material.name, 0);
    in_context("material", material.name, [&] { check_material(material); });
  }
  for (const Part& part : rig.parts) {
    require_name(part.name, "part");
    names.parts.add(part.name, 0);
    if (!part.file.empty()) require_name(part.file, "part file");
  }
  check_graph(rig.graph, names);
  for (const Part& part : rig.parts) {
    in_context("part", part.name, [&] { check_graph(part.graph, names); });
  }
}

void validate_geometry(const Shape& shape) {
  check_transform(shape.node_from_shape);
  if (std::holds_alternative<MeshShape>(shape.geometry) ||
      std::holds_alternative<Plane>(shape.geometry))
    return;
  const Eigen::Vector3d half = bounds(shape.geometry).max();
  require_finite({half.data(), 3}, "a shape's size");
  const auto* capsule = std::get_if<Capsule>(&shape.geometry);
  if (half.minCoeff() < 0 || (capsule != nullptr && capsule->length < 0)) {
    refuse("a shape has a negative size; mirror it with a scale instead");
  }
}

void require_finite(std::span<const double> numbers, std::string_view what) {
  for (const double number : numbers) {
    if (!(std::abs(number) <= kMaxMagnitude)) {
      refuse("{} holds {}; numbers must be finite and within {:g}", what, number, kMaxMagnitude);
    }
  }
}

void require_utf8(std::string_view text, std::string_view what) {
  if (!utf8::is_valid(text.begin(), text.end())) {
    refuse("the text of '{}' is not UTF-8; save the file as UTF-8", what);
  }
}

void require_name(std::string_view name, std::string_view kind) {
  if (name.empty()) refuse("a {} has no name", kind);
  if (name.size() > kMaxNameBytes) {
    refuse("a {} name is {} bytes long; the limit is {}", kind, name.size(), kMaxNameBytes);
  }
  if (!utf8::is_valid(name.begin(), name.end())) {
    refuse("the {} name {:?} is not UTF-8; save the file as UTF-8", kind, name);
  }
  if (std::ranges::any_of(name, [](unsigned char c) { return c < 0x20 || c == 0x7f; })) {
    refuse("the {} name {:?} holds a control character", kind, name);
  }
}

}  // namespace rigcast
