#include "common/collision/shape_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <variant>
#include "common/collision/pair_rule.h"

namespace rigcast::collision {
namespace {

bool is_skinned(const SkeletonNode& node, const Mesh& mesh) {
  return node.skin >= 0 && std::ranges::any_of(mesh.primitives, &Primitive::influences);
}

bool changes_shape(const Mesh& mesh) {
  return mesh.deformable() || std::ranges::any_of(mesh.primitives, [](const Primitive& primitive) {
           return !primitive.morph_targets.empty();
         });
}

void add_once(std::vector<int>& nodes, int node) {
  if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
}

}  // namespace

std::string name_nodes(const Skeleton& skeleton, std::span<const int> nodes) {
  return fmt::format("node '{}'{}", skeleton.nodes[nodes.front()].name,
                     nodes.size() > 1 ? fmt::format(" and {} more", nodes.size() - 1) : "");
}

ShapeChoice choose_shapes(const Skeleton& skeleton, std::span<const int> hosts) {
  const auto has_collision_shape = [&](int node) {
    return std::ranges::any_of(skeleton.nodes[node].source->shapes, &Shape::collision);
  };
  std::set<int> hosts_with_collision_shapes;
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    if (has_collision_shape(node)) hosts_with_collision_shapes.insert(hosts[node]);
  }

  ShapeChoice choice;
  std::vector<int> skinned;
  std::vector<int> changing;
  std::vector<int> only_visible;
  for (int index = 0; index < std::ssize(skeleton.nodes); ++index) {
    const SkeletonNode& node = skeleton.nodes[index];
    const bool wants_collision_shapes = hosts_with_collision_shapes.contains(hosts[index]);
    if (wants_collision_shapes && node.skin < 0 && !node.source->shapes.empty() &&
        !has_collision_shape(index)) {
      // A robot's maker may leave a link without one on purpose, and above all a fixed one. A loose
      // node is more likely a table or a crate that someone added and forgot to mark.
      const bool is_loose = node.joint < 0 || joins_nothing(skeleton.joints[node.joint]);
      if (is_loose || skeleton.joints[node.joint].kind != JointKind::kFixed)
        only_visible.push_back(index);
      choice.is_incomplete = choice.is_incomplete || is_loose;
    }
    for (const Shape& shape : node.source->shapes) {
      if (shape.collision != wants_collision_shapes) continue;
      const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
      if (mesh != nullptr && !mesh->asset.data) {
        add_once(choice.missing_nodes, index);
      } else if (mesh != nullptr && is_skinned(node, *mesh->asset.data)) {
        add_once(skinned, index);
      } else {
        if (mesh != nullptr && changes_shape(*mesh->asset.data)) add_once(changing, index);
        choice.shapes.push_back({index, &shape});
      }
    }
  }
  choice.is_incomplete = choice.is_incomplete || !choice.missing_nodes.empty() || !skinned.empty();
  const auto warn = [&](const std::vector<int>& nodes, std::string_view what) {
    if (!nodes.empty())
      choice.warnings.push_back(fmt::format("{}: {}", name_nodes(skeleton, nodes), what));
  };
  warn(choice.missing_nodes,
       "a mesh was missing when the rig was loaded, so it is not checked and a pose may collide "
       "although it is called free; load the rig again with its meshes");
  warn(skinned, "skinned meshes are not checked for collisions; give the bones collision shapes");
  warn(changing, "a mesh that morphs or deforms is checked for collisions in its rest shape");
  warn(only_visible,
       "visible shapes are not checked where the rig has collision shapes; add one with "
       "'collision: true'");
  return choice;
}

}  // namespace rigcast::collision
