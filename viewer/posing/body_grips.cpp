#include "viewer/posing/body_grips.h"

#include "common/grab/grips.h"

namespace rigcast::viewer {

std::vector<Draggable> grip_draggables(const PosingContext& context) {
  if (context.body == nullptr || context.fk) return {};
  const std::vector<grab::Grip> grips = grab::grips_of(*context.body);
  std::vector<Draggable> draggables;
  draggables.reserve(grips.size());
  for (const grab::Grip& grip : grips) {
    draggables.push_back(
        {.handle = {Handle::Shape::kDot, context.scene.world_from_node[grip.node].translation()},
         .node = grip.node});
  }
  return draggables;
}

int node_meant(const PosingContext& context, const ViewportCamera& camera, int node) {
  if (context.body == nullptr || context.fk) return node;
  for (const grab::Grip& grip : grab::grips_of(*context.body)) {
    if (!grip.detail_length || node <= grip.node ||
        node >= context.scene.skeleton->nodes[grip.node].subtree_end)
      continue;
    const Eigen::Vector3d place = context.scene.world_from_node[grip.node].translation();
    if (camera.project(place) && camera.length_per_pt(place) > *grip.detail_length)
      return grip.node;
  }
  return node;
}

}  // namespace rigcast::viewer
