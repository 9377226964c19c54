#include "common/formats/gltf/read.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/formats/gltf/content.h"
#include "common/formats/gltf/extensions/instancing.h"
#include "common/formats/gltf/extensions/vrm.h"
#include "common/formats/gltf/motion_root.h"
#include "common/formats/reading/character.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

std::vector<int> gltf_parents(const tinygltf::Model& model, const std::vector<std::string>& names) {
  std::vector<int> parents(names.size(), -1);
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const int child : model.nodes[i].children) {
      const std::string& name = gltf_item(names, child, "node");
      if (parents[child] >= 0) {
        refuse("node '{}' has two parents, '{}' and '{}'", name, names[parents[child]], names[i]);
      }
      parents[child] = static_cast<int>(i);
    }
  }
  return parents;
}

// The root above each node.
std::vector<int> gltf_roots(const std::vector<int>& parents,
                            const std::vector<std::string>& names) {
  std::vector<int> roots(parents.size(), -1);
  for (std::size_t start = 0; start < parents.size(); ++start) {
    std::vector<int> path{static_cast<int>(start)};
    while (roots[path.back()] < 0 && parents[path.back()] >= 0) {
      if (path.size() > parents.size()) refuse("node '{}' is its own ancestor", names[path.back()]);
      path.push_back(parents[path.back()]);
    }
    const int root = roots[path.back()] >= 0 ? roots[path.back()] : path.back();
    for (const int node : path) roots[node] = root;
  }
  return roots;
}

// Depth first: the trees of the default scene, and any others that its skins need.
std::vector<int> gltf_scene_nodes(const tinygltf::Model& model, const std::vector<int>& roots) {
  std::vector<int> wanted =
      model.scenes.empty()
          ? roots
          : gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  std::vector<bool> taken(roots.size());
  std::set<int> skins;
  std::vector<int> order;
  for (std::size_t next = 0; next < wanted.size(); ++next) {
    const int root = gltf_item(roots, wanted[next], "node");
    if (taken[root]) continue;
    taken[root] = true;
    for (std::vector<int> open{root}; !open.empty();) {
      order.push_back(open.back());
      open.pop_back();
      const tinygltf::Node& node = model.nodes[order.back()];
      open.insert(open.end(), node.children.rbegin(), node.children.rend());
      if (node.skin >= 0 && skins.insert(node.skin).second) {
        const std::vector<int>& joints = gltf_item(model.skins, node.skin, "skin").joints;
        wanted.insert(wanted.end(), joints.begin(), joints.end());
      }
    }
  }
  return order;
}

bool is_given(const std::vector<double>& numbers, std::size_t count, std::string_view key) {
  if (!numbers.empty() && numbers.size() != count) {
    refuse("its {} has {} numbers where {} are needed", key, numbers.size(), count);
  }
  return !numbers.empty();
}

Eigen::Affine3d gltf_matrix(const double* column_major) {
  Eigen::Affine3d transform{Eigen::Matrix4d(column_major)};
  transform.makeAffine();
  return transform;
}

void place_gltf_node(const tinygltf::Node& source, std::span<const double> weights, Node& node) {
  Trs rest;
  if (is_given(source.matrix, 16, "matrix")) {
    const Eigen::Affine3d matrix = gltf_matrix(source.matrix.data());
    rest = decompose(matrix);
    if (!compose(rest).linear().isApprox(matrix.linear(), 1e-5)) {
      // Shear breaks the specification, but it can be kept above the joint.
      node.parent_from_joint = matrix;
      rest = {};
    }
  }
  if (is_given(source.translation, 3, "translation")) {
    rest.translation = Eigen::Vector3d(source.translation.data());
  }
  if (is_given(source.rotation, 4, "rotation")) {
    rest.rotation = unit_quaternion(Eigen::Quaterniond(source.rotation.data()));
  }
  if (is_given(source.scale, 3, "scale")) rest.scale = Eigen::Vector3d(source.scale.data());
  node.joint = character_joint(rest, weights);
}

std::vector<double> gltf_rest_weights(const tinygltf::Node& node, const tinygltf::Mesh& mesh) {
  std::size_t targets = 0;
  for (const auto& primitive : mesh.primitives)
    targets = std::max(targets, primitive.targets.size());
  std::vector<double> weights = node.weights.empty() ? mesh.weights : node.weights;
  weights.resize(targets);
  return weights;
}

Skin read_gltf_skin(const tinygltf::Model& model, const tinygltf::Skin& source,
                    const std::string& name, const std::vector<std::string>& node_names) {
  Skin skin{.name = name};
  std::vector<double> matrices;
  if (source.inverseBindMatrices >= 0) {
    matrices = read_gltf_accessor(model, source.inverseBindMatrices, 16);
    if (matrices.size() < 16 * source.joints.size()) {
      refuse("skin '{}' has {} inverse bind matrices for {} joints", name, matrices.size() / 16,
             source.joints.size());
    }
  }
  for (std::size_t i = 0; i < source.joints.size(); ++i) {
    skin.nodes.push_back(gltf_item(node_names, source.joints[i], "node"));
    skin.node_from_mesh.push_back(matrices.empty() ? Eigen::Affine3d::Identity()
                                                   : gltf_matrix(&matrices[16 * i]));
  }
  return skin;
}

class GltfScene {
 public:
  GltfScene(const tinygltf::Model& model, const std::string& name, Sources& sources)
      : model_(model), name_(name), sources_(sources) {}

  Rig read() && {
    rig_.materials = read_gltf_materials(model_, name_, sources_);
    const std::vector<int> parents = gltf_parents(model_, node_names_);
    const std::vector<int> order = gltf_scene_nodes(model_, gltf_roots(parents, node_names_));
    if (order.empty()) refuse("its scene has no nodes");
    if (order.size() > kMaxNodes) refuse("it has more than {} nodes", kMaxNodes);

    std::vector<const Node*> by_index(model_.nodes.size());
    rig_.graph.nodes.resize(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      Node& node = rig_.graph.nodes[i];
      by_index[order[i]] = &node;
      node.name = node_names_[order[i]];
      if (const std::string& given = model_.nodes[order[i]].name; printable(given) != given) {
        sources_.warn(
            fmt::format("file '{}': node '{}' has '?' for the control characters in its name",
                        name_, node.name));
      }
      if (parents[order[i]] >= 0) node.parent = node_names_[parents[order[i]]];
      in_context("node", node.name, [&] { fill_node(model_.nodes[order[i]], node); });
    }
    rig_.graph.clips = read_gltf_clips(model_, by_index);
    mark_motion_roots(rig_.graph, rig_.graph.skins);
    read_copyright_and_extras();
    read_vrm(model_, by_index, rig_, name_, sources_);
    warn_of_gltf_losses(model_, by_index, name_, sources_);
    return std::move(rig_);
  }

 private:
  void read_copyright_and_extras() {
    rig_.copyright = model_.asset.copyright;
    rig_.extras = gltf_extras(model_);
    rig_.asset_extras = gltf_extras(model_.asset);
    if (!model_.scenes.empty()) {
      rig_.scene_extras = gltf_extras(model_.scenes[std::max(model_.defaultScene, 0)]);
    }
  }

  void fill_node(const tinygltf::Node& source, Node& node) {
    std::vector<double> weights;
    if (source.mesh >= 0) {
      weights = gltf_rest_weights(source, gltf_item(model_.meshes, source.mesh, "mesh"));
      MeshShape shape = mesh(source.mesh);
      if (shape.name == node.name) shape.name.clear();  // That is the default.
      if (shape.asset.data)
        node.shapes = gltf_instances(model_, source, std::move(shape), shape_room_);
    }
    node.extras = gltf_extras(source);
    place_gltf_node(source, weights, node);
    if (source.skin < 0) return;
    node.skin = skin_names_[source.skin];
    if (skins_read_.insert(source.skin).second) {
      rig_.graph.skins.push_back(
          read_gltf_skin(model_, model_.skins[source.skin], node.skin, node_names_));
    }
  }

  const MeshShape& mesh(int index) {
    const auto [entry, fresh] = meshes_.try_emplace(index);
    if (fresh) {
      const tinygltf::Mesh& source = model_.meshes[index];
      entry->second = read_gltf_mesh(model_, source, rig_.materials);
      if (entry->second.materials.size() < source.primitives.size()) {
        sources_.warn(fmt::format("file '{}': its points and lines are left out", name_));
      }
    }
    return entry->second;
  }

  const tinygltf::Model& model_;
  const std::string& name_;
  Sources& sources_;
  std::vector<std::string> node_names_ = gltf_names(model_.nodes, "node_");
  std::vector<std::string> skin_names_ = gltf_names(model_.skins, "skin_");
  std::map<int, MeshShape> meshes_;
  std::set<int> skins_read_;
  std::size_t shape_room_ = kMaxShapes;
  Rig rig_{.up_axis = UpAxis::kY, .metres_per_unit = 1};
};

}  // namespace

std::optional<Rig> read_gltf(const std::string& name, std::string_view bytes, Sources& sources) {
  const std::optional<tinygltf::Model> model = parse_gltf(name, bytes, sources);
  if (!model) return std::nullopt;
  return GltfScene(*model, name, sources).read();
}

}  // namespace rigcast::formats
