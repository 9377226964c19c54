#include "common/model/rig.h"

namespace rigcast {

void add_floating_base(Rig& rig) {
  std::vector<Node>& nodes = rig.graph.nodes;
  for (Node& node : nodes) {
    if (node.parent.empty()) node.parent = kFloatingBase;
    // IK stops at the first motion root that it meets, which would leave the base unused.
    if (node.joint) node.joint->motion_root = false;
  }
  // What was fastened to the world floats with the rest.
  for (Loop& loop : rig.graph.loops) {
    if (loop.other_node.empty()) loop.other_node = kFloatingBase;
  }
  nodes.insert(nodes.begin(), Node{.name = std::string(kFloatingBase),
                                   .joint = Joint{.name = std::string(kFloatingBase),
                                                  .kind = JointKind::kFree,
                                                  .motion_root = true}});
}

Eigen::Vector3d up_vector(UpAxis axis) {
  if (axis == UpAxis::kX) return Eigen::Vector3d::UnitX();
  return axis == UpAxis::kY ? Eigen::Vector3d::UnitY() : Eigen::Vector3d::UnitZ();
}

}  // namespace rigcast
