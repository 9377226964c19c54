#include "viewer/scene/scene.h"

#include <algorithm>
#include <string>
#include <utility>
#include <variant>

#include "viewer/scene/bones.h"
#include "viewer/scene/walk.h"

namespace rigcast::viewer {
namespace {

int material_named(const Skeleton& skeleton, const std::string& name) {
  return name.empty() ? -1 : skeleton.material_index.at(name);
}

void add_drawables(const Skeleton& skeleton, const Shape& shape,
                   const Eigen::Affine3d& world_from_node, SurfaceLibrary& library,
                   std::vector<Drawable>& drawables) {
  const double magnification =
      (world_from_node * shape.node_from_shape).linear().colwise().norm().maxCoeff();
  const double rig_size = magnification > 0 ? skeleton.size / magnification : skeleton.size;
  const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
  const std::vector<ScaledSurface> parts = library.surfaces(shape.geometry, rig_size);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].surface->triangles->indices.empty()) continue;
    const bool has_own = mesh != nullptr && i < mesh->materials.size();
    drawables.push_back(
        {.surface = parts[i].surface,
         .node_from_surface = shape.node_from_shape * Eigen::Scaling(parts[i].scale),
         .shape_material = material_named(skeleton, shape.material),
         .mesh_material = has_own ? material_named(skeleton, mesh->materials[i]) : -1,
         .collision = shape.collision,
         .at_rest = mesh != nullptr && mesh->asset.data->deformable() ? parts[i].surface : nullptr,
         .primitive = i});
  }
}

}  // namespace

Scene build_scene(std::shared_ptr<const Skeleton> skeleton, SurfaceLibrary& library) {
  library.forget_unused();
  Scene scene{.skeleton = std::move(skeleton)};
  const Skeleton& rig = *scene.skeleton;
  const std::vector<bool> bare = find_bare_nodes(rig);
  scene.nodes.resize(rig.nodes.size());
  walk(rig, rig.rest_pose, [&](int node, const MatrixStack& stack) {
    scene.nodes[node].bare = bare[node];
    for (const Shape& shape : rig.nodes[node].source->shapes) {
      add_drawables(rig, shape, stack.world_from_local(), library, scene.nodes[node].drawables);
    }
  });
  return scene;
}

}  // namespace rigcast::viewer
