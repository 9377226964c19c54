#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "viewer/scene/display.h"
#include "viewer/scene/draw_list.h"
#include "viewer/scene/scene.h"

namespace rigcast::viewer {

// The nodes that only a bone can show: those whose mesh is missing, moving ones with no geometry
// on or below them, and the empty nodes that hang from either. In a rig without geometry, all.
// Groups, tool frames and the joints of a skin are not bare.
std::vector<bool> find_bare_nodes(const Skeleton& skeleton);

// Adds a ball at each bare node and a bone to each of its children. With Display::bones, adds the
// whole articulation on top instead.
void add_bones(const Scene& scene, std::span<const Eigen::Affine3d> world_from_node,
               const Display& display, DrawList& list);

}  // namespace rigcast::viewer
