#pragma once

#include "viewer/scene/scene.h"

namespace rigcast::viewer {

// Shows each of these meshes in place of its node's deformable one, and all others at rest. Only
// those that have changed since the last call cost anything.
void drape_scene(const DrapedMeshes& meshes, Scene& scene);

}  // namespace rigcast::viewer
