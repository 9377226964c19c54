#pragma once

#include <algorithm>
#include <vector>

#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"
#include "tests/unit/common/formats/loading.h"

namespace rigcast::formats {

// Those of every mesh, in the world. An empty pose is the rest pose.
inline std::vector<Eigen::Vector3d> posed_vertices(const Loaded& model, const Pose& pose = {}) {
  const Skeleton& skeleton = model.skeleton;
  const Pose& chosen = pose.empty() ? skeleton.rest_pose : pose;
  std::vector<Eigen::Affine3d> world_from_node;
  forward_kinematics(skeleton, chosen, world_from_node);
  std::vector<Eigen::Vector3d> all;
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    for (const Shape& shape : skeleton.nodes[node].source->shapes) {
      for (const Primitive& primitive :
           std::get<MeshShape>(shape.geometry).asset.data->primitives) {
        std::ranges::copy(world_vertices(skeleton, chosen, world_from_node, node, shape, primitive),
                          std::back_inserter(all));
      }
    }
  }
  return all;
}

}  // namespace rigcast::formats
