#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <string>
#include <vector>

#include "common/model/clip.h"
#include "common/model/joint.h"
#include "common/model/material.h"
#include "common/model/shape.h"

namespace rigcast {

struct Node {
  std::string name;
  // Any node of the same graph, or one inside an instance ("arm/hand"). Empty for a root.
  std::string parent;
  Eigen::Affine3d parent_from_joint = Eigen::Affine3d::Identity();  // Any affine transform.
  std::optional<Joint> joint;
  std::vector<Shape> shapes;
  std::string material;  // For the whole subtree, until overridden. Empty inherits.
  std::string part;      // A part whose nodes hang below this one, as "<name>/<their name>".
  std::string skin;      // A skin of the same graph, which places this node's skinned meshes.
  double mass_kg = 0;
  Eigen::Vector3d center_of_mass = Eigen::Vector3d::Zero();  // In the node's coordinates.
  bool keeps_materials = false;  // No material from above reaches this subtree.
  std::string extras;            // JSON text from a glTF file, or empty.
};

// A skinned vertex is at sum(weight * world_from_node * node_from_mesh * position) in the world.
struct Skin {
  std::string name;
  std::vector<std::string> nodes;
  std::vector<Eigen::Affine3d> node_from_mesh;  // The inverse bind matrix of each node.
};

// Two points, or two frames, that stay together.
struct Loop {
  std::string name;        // Empty takes that of `node`.
  std::string node;        // Any node of the same graph, or one inside an instance.
  std::string other_node;  // Empty is the world, or in a part the node that instances it.
  Eigen::Isometry3d node_from_joint = Eigen::Isometry3d::Identity();
  Eigen::Isometry3d other_from_joint = Eigen::Isometry3d::Identity();
  bool holds_rotation = false;  // If not, only the two frames' origins count.
};

// Two nodes whose shapes are never checked against each other. Each may be inside an instance.
struct Exclusion {
  std::string node;
  std::string other_node;
};

// Nodes in any order, with what refers to them by name.
struct Graph {
  std::vector<Node> nodes;
  std::vector<Skin> skins;
  std::vector<Clip> clips;
  std::vector<Loop> loops;
  std::vector<Exclusion> exclusions;
};

struct Part {
  std::string name;
  std::string file;  // A model file whose content the importer is still to put in `graph`.
  Graph graph;
};

// Says which node is a bone of a humanoid, where recognition has it wrong.
struct BoneCorrection {
  std::string role;  // Such as "left_forearm"; see humanoid/body/bone_map.h.
  std::string node;  // A full name. Empty says that the body has no such bone.
};

enum class UpAxis { kZ, kY, kX };

// A rig as it is described. compile() in kinematics/skeleton.h checks it and makes it usable.
struct Rig {
  Graph graph;
  std::vector<Part> parts;
  std::vector<Material> materials;
  UpAxis up_axis = UpAxis::kZ;
  double metres_per_unit = 0;  // 0 where the file does not say.
  double size = 0;             // 0 has it measured; see Skeleton::size.
  std::vector<BoneCorrection> bones;
  std::string copyright;
  // JSON text, or empty, from the top of a glTF file, from its `asset` and from its scene.
  std::string extras;
  std::string asset_extras;
  std::string scene_extras;
};

inline constexpr std::string_view kFloatingBase = "floating_base";

// Puts a node and free joint, both named floating_base, above the roots.
void add_floating_base(Rig& rig);

Eigen::Vector3d up_vector(UpAxis axis);

// Visits the rig's own graph, then each part's. `RigType` is Rig or const Rig.
template <class RigType, class Visit>
void for_each_graph(RigType& rig, Visit visit) {
  visit(rig.graph);
  for (auto& part : rig.parts) visit(part.graph);
}

// Visits every Asset<Mesh>, Asset<Motion> and Asset<Image> that the rig refers to.
template <class RigType, class Visit>
void for_each_asset(RigType& rig, Visit visit) {
  for (auto& material : rig.materials) {
    for (auto* texture : textures_of(material)) visit(texture->image);
  }
  for_each_graph(rig, [&](auto& graph) {
    for (auto& clip : graph.clips) visit(clip.motion);
    for (auto& node : graph.nodes) {
      for (auto& shape : node.shapes) {
        if (auto* mesh = std::get_if<MeshShape>(&shape.geometry)) visit(mesh->asset);
      }
    }
  });
}

}  // namespace rigcast
