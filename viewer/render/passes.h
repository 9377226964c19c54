#pragma once

#include <Eigen/Core>
#include <vector>

#include "viewer/render/gpu_surface.h"
#include "viewer/scene/camera/camera.h"
#include "viewer/scene/posed_scene.h"

namespace rigcast::viewer {

// One instanced draw call.
struct Draw {
  const Batch* batch = nullptr;
  int first_instance = 0;  // Into Passes::instances.
  int instance_count = 0;
  int first_joint = 0;        // Into Passes::deformations.
  int morph_count = 0;        // Of the targets whose weight is not zero.
  double relative_error = 0;  // How far its triangles may stray, over the surface's size.
};

// A frame's draw calls in order, and the arrays that they read.
struct Passes {
  std::vector<Draw> casters;  // Not culled: what is out of view may cast a shadow into it.
  std::vector<Draw> opaque;
  std::vector<Draw> blended;  // Farthest first.
  std::vector<Draw> on_top;
  std::vector<GpuInstance> instances;
  std::vector<Eigen::Vector4f> deformations;  // As shaders/surface.vert describes them.
};

bool is_blended(const Material& material);

// `mesh_error` is how far triangles may stray, in the world's units.
Passes plan_passes(const PosedScene& scene, const OrbitCamera& camera, bool with_casters,
                   double mesh_error);

}  // namespace rigcast::viewer
