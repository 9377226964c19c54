#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "common/formats/gltf/write/materials.h"
#include "common/formats/gltf/write/nodes.h"
#include "common/formats/gltf/write/primitive.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"
#include "common/surfaces/stock_shape.h"
#include "common/surfaces/tessellate.h"

namespace rigcast::formats {
namespace {

// Primitives that go on one glTF node. They are all skinned, or none is.
struct Piece {
  std::string name;
  // Each with its index into Rig::materials, or -1.
  std::vector<std::pair<const Primitive*, int>> primitives;
  Eigen::Affine3d node_from_piece = Eigen::Affine3d::Identity();
  bool skinned = false;
  std::vector<std::string> morph_names;
  std::string extras;

  [[nodiscard]] int morph_targets() const {
    std::size_t count = 0;
    for (const auto& entry : primitives) count = std::max(count, entry.first->morph_targets.size());
    return static_cast<int>(count);
  }
};

// How many sets of texture coordinates the primitive has, or its material asks for. -1 is none.
unsigned uv_sets_needed(const Primitive& primitive, const Rig& rig, int material) {
  unsigned count = primitive.uvs.empty() ? 0 : 1;
  if (!primitive.more_uvs.empty()) count = 1 + primitive.more_uvs.size();
  if (material < 0) return count;
  for (const Texture* texture : textures_of(rig.materials[material])) {
    if (texture->image.data) count = std::max(count, texture->uv_set + 1);
  }
  return count;
}

// glTF has no field for them, so they go where Blender and three.js look, one for each target.
tinygltf::Value morph_names_as_extras(std::vector<std::string> names, int targets) {
  names.resize(targets);
  tinygltf::Value::Array list;
  list.reserve(names.size());
  for (std::string& name : names) list.emplace_back(std::move(name));
  return tinygltf::Value(
      tinygltf::Value::Object{{"targetNames", tinygltf::Value(std::move(list))}});
}

class GlbShapeWriter {
 public:
  GlbShapeWriter(ExportJob& job, GlbDocument& document, std::vector<GlbNode>& nodes)
      : job_(job), skeleton_(job.skeleton), document_(document), nodes_(nodes) {
    forward_kinematics(skeleton_, skeleton_.rest_pose, world_from_node_);
  }

  void write() {
    std::vector<int> inherited(nodes_.size(), -1);
    for (int index = 0; index < std::ssize(nodes_); ++index) {
      job_.check();
      const SkeletonNode& node = skeleton_.nodes[index];
      inherited[index] = node.material >= 0 || node.parent < 0 || node.source->keeps_materials
                             ? node.material
                             : inherited[node.parent];
      bool collides = false;
      for (const Shape& shape : node.source->shapes) {
        collides = collides || shape.collision;
        if (shape.collision) continue;
        const int own = skeleton_.material_index.find(shape.material);
        add_shape(index, shape, own >= 0 ? own : inherited[index]);
      }
      if (collides) job_.warn_of("collision shapes are left out", node.name);
      if (nodes_[index].morphed.empty() && !morph_weights(skeleton_, job_.pose, index).empty()) {
        job_.warn_of("morph weights that have no mesh to move are left out", node.name);
      }
    }
    materials_.warn_of_unused();
  }

 private:
  void add_shape(int node, const Shape& shape, int material) {
    if (const auto* mesh = std::get_if<MeshShape>(&shape.geometry)) {
      return add_mesh_shape(node, shape, *mesh, material);
    }
    const double magnification =
        (world_from_node_[node] * shape.node_from_shape).linear().colwise().norm().maxCoeff();
    const double rig_size = skeleton_.size / (magnification > 0 ? magnification : 1);
    std::optional<StockShape> stock = stock_shape(shape.geometry, rig_size);
    if (!stock) {
      job_.warn_of("planes without bounds become squares", skeleton_.nodes[node].name);
      stock = StockShape{fmt::format("plane {}", rig_size), [&] { return plane_patch(rig_size); },
                         Eigen::Vector3d::Ones()};
    }
    const auto [entry, fresh] = stock_.try_emplace(stock->key);
    if (fresh) entry->second = stock->make();
    if (entry->second.indices.empty()) return;  // A capsule of no radius.
    add_piece(node, {.name = stock->key.substr(0, stock->key.find(' ')),
                     .primitives = {{&entry->second, material}},
                     .node_from_piece = shape.node_from_shape * Eigen::Scaling(stock->scale)});
  }

  void add_mesh_shape(int node, const Shape& shape, const MeshShape& mesh, int material) {
    if (!mesh.asset.data) {
      return job_.warn_of("meshes that were missing are left out", mesh.asset.file);
    }
    std::string name = mesh.name;
    if (name.empty()) name = std::filesystem::path(mesh.asset.file).stem().string();
    if (name.empty()) name = skeleton_.nodes[node].name;
    Piece skinned{
        .name = name, .skinned = true, .morph_names = mesh.morph_names, .extras = mesh.extras};
    Piece rigid{.name = name,
                .node_from_piece = shape.node_from_shape,
                .morph_names = mesh.morph_names,
                .extras = mesh.extras};
    const std::vector<Primitive>& primitives = as_posed(node, mesh.asset).primitives;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      if (primitives[i].indices.empty()) continue;
      const bool takes_own = material < 0 && i < mesh.materials.size();
      Piece& piece =
          skeleton_.nodes[node].skin >= 0 && primitives[i].influences > 0 ? skinned : rigid;
      piece.primitives.emplace_back(
          &primitives[i], takes_own ? skeleton_.material_index.find(mesh.materials[i]) : material);
    }
    add_piece(node, skinned);
    add_piece(node, rigid);
  }

  const Mesh& as_posed(int node, const Asset<Mesh>& asset) {
    const Mesh& mesh = *asset.data;
    if (!mesh.deformable()) return mesh;
    job_.warn_of("deformable meshes keep their shape but not their examples",
                 skeleton_.nodes[node].name);
    const auto draped = job_.options.draped.find(node);
    return draped != job_.options.draped.end() ? *draped->second : mesh;
  }

  // A glTF node has one mesh, in its own coordinates, so any other goes on a child.
  int node_for(int node, const Piece& piece) {
    int parent = nodes_[node].index;
    if (document_.model.nodes[parent].mesh < 0 && piece.node_from_piece.matrix().isIdentity(0)) {
      return parent;
    }
    const std::string name = skeleton_.nodes[node].name + "_shape";
    const SplitTransform split = split_transform(piece.node_from_piece, /*moving=*/false);
    if (split.outer) parent = document_.add_helper(name + "_frame", parent, *split.outer);
    return document_.add_helper(name, parent, split.inner);
  }

  void add_piece(int node, const Piece& piece) {
    if (piece.primitives.empty()) return;
    const int index = node_for(node, piece);
    const int skin = piece.skinned ? find_or_add_skin(skeleton_.nodes[node].skin) : -1;
    tinygltf::Node& out = document_.model.nodes[index];
    out.mesh = find_or_add_mesh(piece);
    out.skin = skin;
    const std::span<const double> weights = morph_weights(skeleton_, job_.pose, node);
    if (const int targets = piece.morph_targets();
        targets > 0 && job_.options.draped.contains(node)) {
      nodes_[node].shaped.push_back({index, targets});
    } else if (targets > 0 && !weights.empty()) {
      out.weights.assign(weights.begin(), weights.end());
      out.weights.resize(targets);
      nodes_[node].morphed.push_back({index, targets});
    }
  }

  int find_or_add_mesh(const Piece& piece) {
    const auto [entry, fresh] =
        meshes_.try_emplace({piece.primitives, piece.skinned, piece.morph_names, piece.extras});
    if (!fresh) return entry->second;
    tinygltf::Mesh mesh;
    mesh.name = piece.name;
    const int morph_targets = piece.morph_targets();
    if (morph_targets > 0 && !piece.morph_names.empty()) {
      mesh.extras = morph_names_as_extras(piece.morph_names, morph_targets);
    }
    const std::string place = fmt::format("/meshes/{}", document_.model.meshes.size());
    document_.extras.add(place, piece.extras, piece.name);
    for (const auto& [source, rig_material] : piece.primitives) {
      const int material = materials_.find_or_add(rig_material, !source->colors.empty());
      const PrimitiveNeeds needs{piece.skinned, morph_targets,
                                 uv_sets_needed(*source, *skeleton_.rig, rig_material)};
      const auto [arrays, unwritten] = primitives_.try_emplace({source, needs});
      if (unwritten) arrays->second = add_glb_primitive(document_, *source, needs);
      document_.extras.add(fmt::format("{}/primitives/{}", place, mesh.primitives.size()),
                           source->extras, piece.name);
      mesh.primitives.push_back(arrays->second);
      mesh.primitives.back().material = material;
    }
    return entry->second = append(document_.model.meshes, std::move(mesh));
  }

  int find_or_add_skin(int index) {
    const auto [entry, fresh] = skins_.try_emplace(index);
    if (!fresh) return entry->second;
    const SkeletonSkin& source = skeleton_.skins[index];
    tinygltf::Skin skin;
    skin.name = source.source->name;
    std::set<int> listed;
    std::vector<float> matrices;
    for (std::size_t i = 0; i < source.nodes.size(); ++i) {
      const int node = source.nodes[i];
      // glTF lists a joint once, so a second binding goes to a child in the same place.
      skin.joints.push_back(
          listed.insert(node).second
              ? nodes_[node].index
              : document_.add_helper(skeleton_.nodes[node].name + "_bind", nodes_[node].index, {}));
      const Eigen::Matrix4f matrix = source.source->node_from_mesh[i].matrix().cast<float>();
      matrices.insert(matrices.end(), matrix.data(), matrix.data() + matrix.size());
    }
    skin.inverseBindMatrices = document_.add_floats(matrices, 16);
    return entry->second = append(document_.model.skins, std::move(skin));
  }

  ExportJob& job_;
  const Skeleton& skeleton_;
  GlbDocument& document_;
  std::vector<GlbNode>& nodes_;
  std::vector<Eigen::Affine3d> world_from_node_;  // At rest.
  GlbMaterials materials_{job_, document_};
  std::map<std::string, Primitive> stock_;
  std::map<std::pair<const Primitive*, PrimitiveNeeds>, tinygltf::Primitive> primitives_;
  std::map<std::tuple<decltype(Piece::primitives), bool, std::vector<std::string>, std::string>,
           int>
      meshes_;
  std::map<int, int> skins_;
};

}  // namespace

void add_glb_shapes(ExportJob& job, GlbDocument& document, std::vector<GlbNode>& nodes) {
  GlbShapeWriter(job, document, nodes).write();
}

}  // namespace rigcast::formats
