#include "tests/bench/peers/pinocchio_peer.h"

#include <optional>
#include <vector>

namespace rigcast::bench {

#ifdef RIGCAST_WITH_PINOCCHIO
namespace {

PlainTransform to_plain(const Eigen::Affine3d& transform) {
  PlainTransform plain;
  Eigen::Map<Eigen::Matrix<double, 3, 4>>(plain.data()) = transform.affine();
  return plain;
}

std::optional<PeerModel> to_peer_model(const Skeleton& skeleton, std::span<const int> nodes) {
  using Kind = PeerModel::Joint::Kind;
  std::vector<bool> needed(skeleton.nodes.size());
  for (int node : nodes) {
    for (; node >= 0 && !needed[node]; node = skeleton.nodes[node].parent) needed[node] = true;
  }

  PeerModel model;
  std::vector<int> joint_above(skeleton.nodes.size(), -1);
  std::vector<Eigen::Affine3d> joint_from_node = skeleton.parent_from_joint;
  for (std::size_t index = 0; index < skeleton.nodes.size(); ++index) {
    const SkeletonNode& node = skeleton.nodes[index];
    if (node.parent >= 0) {
      joint_above[index] = joint_above[node.parent];
      joint_from_node[index] = joint_from_node[node.parent] * joint_from_node[index];
    }
    if (!needed[index] || node.joint < 0) continue;
    const SkeletonJoint& joint = skeleton.joints[node.joint];
    if (joint.kind == JointKind::kFixed) continue;
    const bool floats = joint.kind == JointKind::kFree && model.joints.empty();
    if (!floats && !is_scalar(joint.kind)) return std::nullopt;
    const Kind scalar = joint.kind == JointKind::kPrismatic ? Kind::kPrismatic : Kind::kRevolute;
    model.joints.push_back({.kind = floats ? Kind::kFree : scalar,
                            .parent = joint_above[index],
                            .parent_from_joint = to_plain(joint_from_node[index]),
                            .axis = {joint.axis.x(), joint.axis.y(), joint.axis.z()},
                            .lower = joint.limits[0].lower,
                            .upper = joint.limits[0].upper});
    joint_above[index] = static_cast<int>(model.joints.size()) - 1;
    joint_from_node[index].setIdentity();
  }
  for (const int node : nodes) {
    model.frames.push_back({joint_above[node], to_plain(joint_from_node[node])});
  }
  return model;
}

}  // namespace

std::unique_ptr<PinocchioLoop> pinocchio_peer(const Skeleton& skeleton,
                                              std::span<const int> nodes) {
  const std::optional<PeerModel> model = to_peer_model(skeleton, nodes);
  return model && !model->joints.empty() ? make_pinocchio_loop(*model, {}) : nullptr;
}
#else
std::unique_ptr<PinocchioLoop> pinocchio_peer(const Skeleton& /*skeleton*/,
                                              std::span<const int> /*nodes*/) {
  return nullptr;
}
#endif

}  // namespace rigcast::bench
