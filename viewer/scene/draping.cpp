#include "viewer/scene/draping.h"

namespace rigcast::viewer {

void drape_scene(const DrapedMeshes& meshes, Scene& scene) {
  for (const auto& entry : scene.draped) {
    if (meshes.contains(entry.first)) continue;
    for (Drawable& drawable : scene.nodes[entry.first].drawables) {
      if (drawable.at_rest) drawable.surface = drawable.at_rest;
    }
  }
  for (const auto& [node, mesh] : meshes) {
    if (scene.draped[node] == mesh) continue;
    for (Drawable& drawable : scene.nodes[node].drawables) {
      if (!drawable.at_rest) continue;
      drawable.surface = make_surface({mesh, &mesh->primitives[drawable.primitive]});
    }
  }
  scene.draped = meshes;
}

}  // namespace rigcast::viewer
