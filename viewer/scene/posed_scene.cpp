#include "viewer/scene/posed_scene.h"

#include <algorithm>
#include <utility>

#include "common/kinematics/skinning.h"
#include "viewer/scene/aids.h"
#include "viewer/scene/bones.h"
#include "viewer/scene/palette.h"
#include "viewer/scene/walk.h"

namespace rigcast::viewer {
namespace {

// A skin may name nodes that the walk has yet to reach, so these are drawn after it.
struct DeformedDraw {
  const Drawable* drawable;
  const Material* material;
  Instance instance;
};

const Material& choose_material(const Rig& rig, const Drawable& drawable, int on_stack) {
  if (drawable.collision) return palette().collision;
  if (on_stack >= 0) return rig.materials[on_stack];
  if (drawable.mesh_material >= 0) return rig.materials[drawable.mesh_material];
  return drawable.surface->triangles->colors.empty() ? palette().plain : palette().white;
}

bool may_deform(const Surface& surface) {
  return !surface.joint_bounds.empty() || !surface.morph_bounds.empty();
}

Deformation deformation_of(const PosedScene& posed, std::span<const double> pose, int node,
                           const Surface& surface) {
  const Skeleton& skeleton = *posed.skeleton;
  Deformation deformation;
  const std::span<const double> weights = morph_weights(skeleton, pose, node);
  deformation.morph_weights.assign(
      weights.begin(), weights.begin() + std::min(weights.size(), surface.morph_bounds.size()));
  if (skeleton.nodes[node].skin < 0 || surface.joint_bounds.empty()) return deformation;

  const SkeletonSkin& skin = skeleton.skins[skeleton.nodes[node].skin];
  const std::vector<Eigen::Affine3d> matrices = skin_matrices(skin, posed.world_from_node);
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    deformation.joints.push_back({matrices[i], highlight(posed.display, skin.nodes[i])});
  }
  return deformation;
}

// One whose node the rig lacks is left out.
void place_markers(const MarkerPtrs& markers, PosedScene& posed) {
  for (const auto& marker : markers) {
    if (marker->vertices.empty()) continue;
    if (marker->node.empty()) {
      posed.markers.push_back({marker, Eigen::Affine3d::Identity()});
    } else if (const int node = posed.skeleton->node_index.find(marker->node); node >= 0) {
      posed.markers.push_back({marker, posed.world_from_node[node]});
    }
  }
}

}  // namespace

PosedScene pose_scene(const Scene& scene, std::span<const double> pose, const Display& display) {
  const Skeleton& skeleton = *scene.skeleton;
  PosedScene posed{.skeleton = scene.skeleton, .display = display};
  posed.world_from_node.reserve(skeleton.nodes.size());
  std::vector<DeformedDraw> deformed;

  walk(skeleton, pose, [&](int node, MatrixStack& stack) {
    posed.world_from_node.push_back(stack.world_from_local());
    for (const Drawable& drawable : scene.nodes[node].drawables) {
      if (drawable.collision && !display.collision) continue;
      const auto scope = stack.push(drawable.node_from_surface, drawable.shape_material);
      const Material& material = choose_material(*skeleton.rig, drawable, stack.material());
      const Instance instance{stack.world_from_local(), node, highlight(display, node)};
      if (may_deform(*drawable.surface)) {
        deformed.push_back({&drawable, &material, instance});
      } else {
        posed.draws.add(drawable.surface, material, Layer::kRig, instance);
      }
    }
  });
  for (const DeformedDraw& draw : deformed) {
    const SurfacePtr& surface = draw.drawable->surface;
    posed.draws.add(surface, *draw.material, Layer::kRig, draw.instance,
                    deformation_of(posed, pose, draw.instance.node, *surface));
  }
  add_bones(scene, posed.world_from_node, display, posed.draws);
  add_aids(skeleton, posed.world_from_node, display, posed.draws);

  posed.hull = hull_points(posed.draws);
  for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
    if (scene.nodes[node].bare) posed.hull.emplace_back(posed.world_from_node[node].translation());
  }
  posed.ground = find_ground(skeleton, posed.hull);
  if (display.center_of_mass) {
    add_center_of_mass(skeleton, posed.world_from_node, posed.ground, posed.draws);
  }
  if (display.markers) place_markers(scene.markers, posed);
  return posed;
}

void append_marker_hull(const PosedScene& posed, std::vector<Eigen::Vector3d>& points) {
  for (const auto& [marker, world_from_marker] : posed.markers) {
    for (int i = 0; i < 8; ++i) {
      points.push_back(world_from_marker *
                       marker->bounds.corner(Eigen::AlignedBox3d::CornerType(i)));
    }
  }
}

std::vector<Eigen::Vector3d> subtree_hull(const PosedScene& posed, int node) {
  const int end = posed.skeleton->nodes[node].subtree_end;
  std::vector<Eigen::Vector3d> points;
  for (int i = node; i < end; ++i) points.emplace_back(posed.world_from_node[i].translation());
  for (const Batch& batch : posed.draws.batches()) {
    for (const Instance& instance : batch.instances) {
      if (instance.node >= node && instance.node < end) append_hull(batch, instance, points);
    }
  }
  return points;
}

}  // namespace rigcast::viewer
