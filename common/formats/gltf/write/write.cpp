#include "common/formats/gltf/write/write.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "common/formats/gltf/write/nodes.h"
#include "common/kinematics/joint_motion.h"

namespace rigcast::formats {
namespace {

Trs gltf_from_rig(const Rig& rig) {
  constexpr double kQuarterTurn = std::numbers::pi / 2;
  Trs turn;
  if (rig.up_axis == UpAxis::kZ) turn.rotation = rotation_from_vector({-kQuarterTurn, 0, 0});
  if (rig.up_axis == UpAxis::kX) turn.rotation = rotation_from_vector({0, 0, kQuarterTurn});
  if (rig.metres_per_unit > 0) turn.scale.setConstant(rig.metres_per_unit);
  return turn;
}

// glTF wants the joints of a skin in one tree.
bool has_skin_across_trees(const Skeleton& skeleton) {
  std::vector<int> roots(skeleton.nodes.size());
  for (int node = 0; node < std::ssize(roots); ++node) {
    const int parent = skeleton.nodes[node].parent;
    roots[node] = parent < 0 ? node : roots[parent];
  }
  return std::ranges::any_of(skeleton.skins, [&](const SkeletonSkin& skin) {
    return std::ranges::any_of(skin.nodes,
                               [&](int node) { return roots[node] != roots[skin.nodes.front()]; });
  });
}

// One node above all converts the axes, so that every other keeps its own numbers. -1 if needless.
int add_scene_root(const ExportJob& job, GlbDocument& document) {
  const Trs turn = job.options.keep_axes ? Trs{} : gltf_from_rig(*job.skeleton.rig);
  if (!compose(turn).matrix().isIdentity(0)) return document.add_helper("y_up_metres", -1, turn);
  return has_skin_across_trees(job.skeleton) ? document.add_helper("root", -1, {}) : -1;
}

Trs motion_as_trs(const SkeletonJoint& joint, std::span<const double> pose) {
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  if (rotation.width == 0) {
    const Eigen::Affine3d motion = joint_motion(joint, pose);
    return {.translation = motion.translation(), .rotation = Eigen::Quaterniond(motion.linear())};
  }
  const double* values = &pose[joint.offset];
  Trs trs{.rotation = Eigen::Quaterniond(values + rotation.offset)};
  if (channel_slice(joint, Channel::kTranslation).width > 0)
    trs.translation = Eigen::Vector3d(values);
  if (const Slice scale = channel_slice(joint, Channel::kScale); scale.width > 0) {
    trs.scale = Eigen::Vector3d(values + scale.offset);
  }
  return trs;
}

}  // namespace

Trs glb_transform(const GlbNode& node, const SkeletonJoint& joint, std::span<const double> pose) {
  const Trs& fixed = node.parent_from_joint;
  const Trs motion = motion_as_trs(joint, pose);
  return {fixed.translation + fixed.rotation * (fixed.scale.x() * motion.translation),
          fixed.rotation * motion.rotation, fixed.scale.x() * motion.scale};
}

std::vector<GlbNode> add_glb_nodes(ExportJob& job, GlbDocument& document) {
  const Skeleton& skeleton = job.skeleton;
  const int root = add_scene_root(job, document);
  std::vector<GlbNode> nodes(skeleton.nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const SkeletonNode& node = skeleton.nodes[i];
    const bool moving = node.joint >= 0 && skeleton.joints[node.joint].kind != JointKind::kFixed;
    const SplitTransform split = split_transform(skeleton.parent_from_joint[i], moving);
    int parent = node.parent < 0 ? root : nodes[node.parent].index;
    if (split.outer) parent = document.add_helper(node.name + "_frame", parent, *split.outer);
    nodes[i].parent_from_joint = split.inner;
    nodes[i].index = document.add_node(
        node.name, parent,
        moving ? glb_transform(nodes[i], skeleton.joints[node.joint], job.pose) : split.inner);
    document.extras.add(fmt::format("/nodes/{}", nodes[i].index), node.source->extras, node.name);
  }
  return nodes;
}

std::string write_glb(ExportJob& job) {
  GlbDocument document(job);
  std::vector<GlbNode> nodes = add_glb_nodes(job, document);
  add_glb_shapes(job, document, nodes);
  add_glb_clips(job, document, nodes);
  if (std::ranges::any_of(job.skeleton.joints, is_constrained)) {
    job.warn("glTF holds no joint axes, limits or mimics; their motion is baked into the nodes");
  }
  if (std::ranges::any_of(job.skeleton.nodes,
                          [](const SkeletonNode& node) { return node.source->mass_kg > 0; })) {
    job.warn("glTF holds no masses");
  }
  for (const SkeletonLoop& loop : job.skeleton.loops) {
    job.warn_of("glTF holds no closed loops, so only baked clips keep these closed", loop.name);
  }
  return std::move(document).serialize();
}

}  // namespace rigcast::formats
