#include "common/formats/urdf/write/shapes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "common/collision/pair_rule.h"
#include "common/collision/shape_choice.h"
#include "common/formats/urdf/write/assets.h"
#include "common/formats/urdf/write/stretch.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"
#include "common/surfaces/stock_shape.h"

namespace rigcast::formats::urdf_export {
namespace {

bool is_even(const Eigen::VectorXd& scales) {
  return scales.maxCoeff() - scales.minCoeff() <= kEvenScaleShare * scales.maxCoeff();
}

// The geometry as URDF's own solids, exactly. Empty if they cannot make it.
std::vector<LinkShape> as_solids(const Geometry& geometry, const RigidAndStretch& placed) {
  if (!placed.stretch.isDiagonal(kEvenScaleShare)) return {};
  // Each of these is its own mirror image.
  const Eigen::Vector3d scale = placed.stretch.diagonal().cwiseAbs();
  if (const auto* box = std::get_if<Box>(&geometry)) {
    return {{Box{box->size.cwiseProduct(scale)}, placed.rigid}};
  }
  if (std::holds_alternative<Sphere>(geometry) || std::holds_alternative<Ellipsoid>(geometry)) {
    const Eigen::Vector3d radii = bounds(geometry).max().cwiseProduct(scale);
    if (is_even(radii)) return {{Sphere{radii.maxCoeff()}, placed.rigid}};
  }
  if (const auto* rod = std::get_if<Cylinder>(&geometry);
      rod != nullptr && is_even(scale.head<2>())) {
    return {{Cylinder{rod->radius * scale.x(), rod->length * scale.z()}, placed.rigid}};
  }
  if (const auto* pill = std::get_if<Capsule>(&geometry); pill != nullptr && is_even(scale)) {
    const Sphere cap{pill->radius * scale.x()};
    const double length = pill->length * scale.z();
    if (length == 0) return {{cap, placed.rigid}};
    return {{Cylinder{cap.radius, length}, placed.rigid},
            {cap, placed.rigid * Eigen::Translation3d(0, 0, -length / 2)},
            {cap, placed.rigid * Eigen::Translation3d(0, 0, length / 2)}};
  }
  return {};
}

// One shape of one node, to be written as a visual or as a collision shape.
struct ShapeUse {
  int node = 0;
  int material = -1;
  bool collision = false;
};

class ShapeWriter {
 public:
  ShapeWriter(ExportJob& job, LinkTree& tree) : job_(job), skeleton_(job.skeleton), tree_(tree) {
    forward_kinematics(skeleton_, tree.start, world_from_node_);
  }

  void write() {
    // Where a rig has no collision shapes its visible ones are solid, but in URDF they never are.
    std::set<std::pair<int, const Shape*>> solid;
    const std::vector<int> hosts = collision::instance_hosts(skeleton_);
    const collision::ShapeChoice choice = collision::choose_shapes(skeleton_, hosts);
    for (const auto& chosen : choice.shapes) solid.emplace(chosen.node, chosen.shape);

    std::vector<int> inherited(skeleton_.nodes.size(), -1);
    for (int index = 0; index < std::ssize(skeleton_.nodes); ++index) {
      const SkeletonNode& node = skeleton_.nodes[index];
      inherited[index] = node.material >= 0 || node.parent < 0 || node.source->keeps_materials
                             ? node.material
                             : inherited[node.parent];
      for (const Shape& shape : node.source->shapes) {
        job_.check(text_bytes_);
        const int own = skeleton_.material_index.find(shape.material);
        if (!shape.collision) add_shape(shape, {index, own >= 0 ? own : inherited[index]});
        if (shape.collision || solid.contains({index, &shape})) add_shape(shape, {index, -1, true});
      }
    }
  }

 private:
  void warn(const char* message, const ShapeUse& use) {
    if (warned_.emplace(message, use.node).second)
      job_.warn_of(message, skeleton_.nodes[use.node].name);
  }

  void append(LinkShape shape, const ShapeUse& use) {
    constexpr std::size_t kLeastTextBytes = 150;
    text_bytes_ += kLeastTextBytes;
    shape.material = assets_.material(use.material);
    shape.collision = use.collision;
    tree_.robot.links[tree_.nodes[use.node].link].shapes.push_back(std::move(shape));
  }

  void add_shape(const Shape& shape, const ShapeUse& use) {
    Eigen::Affine3d link_from_shape =
        Eigen::Affine3d(tree_.nodes[use.node].link_from_node) * shape.node_from_shape;
    if (std::holds_alternative<MeshShape>(shape.geometry)) {
      return add_mesh_shape(shape, link_from_shape, use);
    }
    const double magnification = link_from_shape.linear().colwise().norm().maxCoeff();
    const double rig_size = skeleton_.size * tree_.root_from_world.col(0).norm() /
                            (magnification > 0 ? magnification : 1);
    Geometry geometry = shape.geometry;
    if (std::holds_alternative<Plane>(geometry)) {
      warn("planes without bounds become slabs, four times as wide as the rig", use);
      const Box slab{rig_size * Eigen::Vector3d(4, 4, 0.05)};
      link_from_shape.translate(Eigen::Vector3d(0, 0, -slab.size.z() / 2));
      geometry = slab;
    }
    const std::vector<LinkShape> solids = as_solids(geometry, RigidAndStretch(link_from_shape));
    for (const LinkShape& each : solids) append(each, use);
    if (!solids.empty()) return;

    warn("shapes that URDF lacks, such as cones and ellipsoids, become meshes", use);
    const StockShape stock = *stock_shape(geometry, rig_size);
    const auto [entry, fresh] = stock_.try_emplace(stock.key);
    if (fresh) entry->second.primitives.push_back(stock.make());
    add_mesh(entry->second, {.name = stock.key.substr(0, stock.key.find(' '))},
             link_from_shape * Eigen::Scaling(stock.scale), use);
  }

  void add_mesh_shape(const Shape& shape, const Eigen::Affine3d& link_from_shape,
                      const ShapeUse& use) {
    const auto& source = std::get<MeshShape>(shape.geometry);
    if (!source.asset.data) {
      return job_.warn_of("meshes that were missing are left out", source.asset.file);
    }
    const Mesh* mesh = source.asset.data.get();
    if (mesh->deformable()) {
      warn("deformable meshes keep their shape but not their examples", use);
      const auto draped = job_.options.draped.find(use.node);
      return add_mesh(draped != job_.options.draped.end() ? *draped->second : *mesh, source,
                      link_from_shape, use);
    }
    const auto changes_shape = [&](const Primitive& primitive) {
      return !primitive.morph_targets.empty() ||
             (primitive.influences > 0 && skeleton_.nodes[use.node].skin >= 0);
    };
    if (std::ranges::none_of(mesh->primitives, changes_shape)) {
      return add_mesh(*mesh, source, link_from_shape, use);
    }
    warn("skinned and morphing meshes become rigid, and move only with their own link", use);
    const Mesh rigid = frozen(*mesh, shape, use.node);
    add_mesh(rigid, source, Eigen::Affine3d::Identity(), use);
    assets_.forget(rigid);
  }

  // The mesh as it is in the starting pose, in its link's coordinates.
  [[nodiscard]] Mesh frozen(const Mesh& mesh, const Shape& shape, int node) const {
    const Eigen::Affine3d link_from_world =
        tree_.nodes[node].root_from_link.inverse() * Eigen::Affine3d(tree_.root_from_world);
    const bool mirrors =
        (world_from_node_[node] * shape.node_from_shape).linear().determinant() < 0;
    Mesh rigid;
    for (const Primitive& primitive : mesh.primitives) {
      Primitive& out = rigid.primitives.emplace_back(Primitive{.uvs = primitive.uvs,
                                                               .colors = primitive.colors,
                                                               .indices = primitive.indices,
                                                               .more_uvs = primitive.more_uvs});
      if (mirrors) std::ranges::reverse(out.indices);
      for (const Eigen::Vector3d& vertex :
           world_vertices(skeleton_, tree_.start, world_from_node_, node, shape, primitive)) {
        const Eigen::Vector3f at = (link_from_world * vertex).cast<float>();
        out.positions.insert(out.positions.end(), at.begin(), at.end());
      }
    }
    return rigid;
  }

  // A visual has one material, so each primitive is a visual. A solid stays whole, and so closed.
  void add_mesh(const Mesh& mesh, const MeshShape& source, const Eigen::Affine3d& link_from_mesh,
                ShapeUse use) {
    const RigidAndStretch placed(link_from_mesh);
    // A negative scale turns a mesh inside out in most readers, so a mirror goes into the file.
    MeshUse part{.mesh = &mesh, .baked = placed.stretch};
    Eigen::Vector3d scale = Eigen::Vector3d::Ones();
    if (placed.stretch.isDiagonal(1e-9)) {
      scale = placed.stretch.diagonal().cwiseAbs();
      part.baked = Eigen::Vector3d(placed.stretch(0, 0) < 0 ? -1 : 1, 1, 1).asDiagonal();
    }
    const std::string& name = source.name.empty() ? skeleton_.nodes[use.node].name : source.name;
    const int overriding = use.material;
    for (int i = 0; i < std::ssize(mesh.primitives); ++i) {
      if (mesh.primitives[i].indices.empty()) continue;
      if (!use.collision) {
        const bool shows_own = overriding < 0 && i < std::ssize(source.materials);
        use.material = shows_own ? skeleton_.material_index.find(source.materials[i]) : overriding;
        part.primitive = i;
        part.material = use.material;
        if (!mesh.primitives[i].colors.empty()) warn("the colours of vertices are left out", use);
      }
      append({MeshReference{assets_.mesh_file(part, source.asset.file, name), scale}, placed.rigid},
             use);
      if (use.collision) return;
    }
  }

  ExportJob& job_;
  const Skeleton& skeleton_;
  LinkTree& tree_;
  Assets assets_{job_, tree_.robot};
  std::vector<Eigen::Affine3d> world_from_node_;  // In the starting pose.
  std::map<std::string, Mesh> stock_;
  std::set<std::pair<std::string_view, int>> warned_;  // A node is counted once for each message.
  std::size_t text_bytes_ = 0;  // No more than the shapes so far will take in the main file.
};

}  // namespace

void add_shapes(ExportJob& job, LinkTree& tree) { ShapeWriter(job, tree).write(); }

}  // namespace rigcast::formats::urdf_export
