#include "common/kinematics/editing/editing.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/kinematics/editing/draft.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/model/speed_limits.h"

namespace rigcast {
namespace {

template <class Named>
void add_or_replace(std::vector<Named>& all, const Named& one) {
  const auto found = std::ranges::find(all, one.name, &Named::name);
  (found == all.end() ? all.emplace_back() : *found) = one;
}

template <class Named>
void remove_named(std::vector<Named>& all, const std::string& name, std::string_view kind) {
  if (std::erase_if(all, [&](const Named& one) { return one.name == name; }) == 0) {
    fail(ErrorCode::kNotFound, "no {} '{}'", kind, name);
  }
}

// Applies one edit's action.
struct Editor {
  Draft& draft;
  const std::string& part;
  const Skeleton& original;
  std::span<const double> original_pose;

  void operator()(const AddNode& add) const { draft.add_node(part, add.node); }
  void operator()(const RemoveNode& remove) const { draft.remove_subtree(part, remove.name); }

  void operator()(const ReparentNode& move) const {
    const Eigen::Affine3d new_from_old =
        move.keep_world ? new_parent_from_old(move) : Eigen::Affine3d::Identity();
    Node& node = draft.node(part, move.name);
    node.parent = move.parent;
    node.parent_from_joint = new_from_old * node.parent_from_joint;
  }

  void operator()(const ChangeNode& change) const {
    Node& node = draft.node(part, change.name);
    if (change.parent_from_joint) node.parent_from_joint = *change.parent_from_joint;
    if (change.shapes) node.shapes = *change.shapes;
    if (change.material) node.material = *change.material;
    if (change.part) node.part = *change.part;
    if (change.mass_kg) node.mass_kg = *change.mass_kg;
    if (change.center_of_mass) node.center_of_mass = *change.center_of_mass;
    if (change.keeps_materials) node.keeps_materials = *change.keeps_materials;
    if (change.remove_joint) draft.set_joint(part, node, std::nullopt);
    if (change.joint) {
      Joint joint = *change.joint;
      if (joint.name.empty() && node.joint) joint.name = node.joint->name;
      draft.set_joint(part, node, std::move(joint));
    }
  }

  void operator()(const SetLimits& set) const {
    Joint& joint = *draft.node_of_joint(part, set.joint).joint;
    if (!set.limits.empty() && std::ssize(set.limits) != limit_count(joint.kind)) {
      refuse("the {} joint '{}' takes {} ranges of limits, not {}", to_string(joint.kind),
             set.joint, limit_count(joint.kind), set.limits.size());
    }
    if (set.rotation_limits && channel_slice(joint, Channel::kRotation).width == 0) {
      refuse("the {} joint '{}' takes no swing or twist limits", to_string(joint.kind), set.joint);
    }
    joint.limits = {};
    std::ranges::copy(set.limits, joint.limits.begin());
    joint.rotation_limits = set.rotation_limits.value_or(RotationLimits{});
  }

  void operator()(const ChangeJoint& change) const {
    Joint& joint = *draft.node_of_joint(part, change.joint).joint;
    in_context("joint", change.joint, [&] {
      if (change.max_speed) set_max_speed(joint, *change.max_speed);
      if (change.max_slide_speed) set_max_slide_speed(joint, *change.max_slide_speed);
    });
    if (change.passive) joint.passive = *change.passive;
  }

  void operator()(const SetLoop& set) const { draft.set_loop(part, set.loop); }
  void operator()(const RemoveLoop& remove) const { draft.remove_loop(part, remove.name); }

  void operator()(const ExcludePair& edit) const { draft.exclude(part, edit.pair); }
  void operator()(const IncludePair& edit) const { draft.include(part, edit.pair); }
  void operator()(const ExcludeOverlapping& edit) const {
    for (const Exclusion& pair : edit.pairs) draft.exclude(part, pair);
  }

  void operator()(const SetBones& set) const {
    constexpr std::size_t kMaxBones = 64;
    if (set.bones.size() > kMaxBones) refuse("{} bones are more than a body has", set.bones.size());
    for (const BoneCorrection& bone : set.bones) {
      if (!bone.node.empty()) (void)draft.skeleton().node_index.at(bone.node);
    }
    std::vector<BoneCorrection>& bones = draft.rig().bones;
    if (set.resets) bones.clear();
    for (const BoneCorrection& bone : set.bones) {
      std::erase_if(bones, [&](const BoneCorrection& old) { return old.role == bone.role; });
      bones.push_back(bone);
    }
  }

  void operator()(const SetMaterial& set) const {
    add_or_replace(draft.rig().materials, set.material);
  }

  void operator()(const RemoveMaterial& remove) const {
    remove_named(draft.rig().materials, remove.name, "material");
  }

  void operator()(const SetPart& set) const {
    add_or_replace(draft.rig().parts, set.part);
    draft.forget_part(set.part.name);
  }

  void operator()(const RemovePart& remove) const {
    remove_named(draft.rig().parts, remove.name, "part");
    draft.forget_part(remove.name);
  }

  // In a part, it is the first instance that stays where it is.
  [[nodiscard]] Eigen::Affine3d new_parent_from_old(const ReparentNode& move) const {
    const Skeleton& skeleton = draft.skeleton();
    const std::optional<std::string> prefix =
        part.empty() ? std::string() : first_instance_prefix(skeleton, part);
    if (!prefix) refuse("part '{}' has no instance, so no place in the world to keep", part);
    const int host =
        part.empty() ? -1 : skeleton.node_index.at(prefix->substr(0, prefix->size() - 1));
    const int new_parent =
        move.parent.empty() ? host : skeleton.node_index.at(*prefix + move.parent);
    const int old_parent = skeleton.nodes[skeleton.node_index.at(*prefix + move.name)].parent;

    const Pose pose = carry_pose(original, original_pose, skeleton);
    return node_from_world(skeleton, new_parent, world_from_node(skeleton, pose, new_parent)) *
           world_from_node(skeleton, pose, old_parent);
  }
};

}  // namespace

Skeleton apply_edits(const Skeleton& skeleton, std::span<const double> pose,
                     std::span<const Edit> edits) {
  Draft draft(skeleton);
  for (std::size_t i = 0; i < edits.size(); ++i) {
    try {
      std::visit(Editor{draft, edits[i].part, skeleton, pose}, edits[i].action);
    } catch (const Error& error) {
      fail(error.code(), "edit {} of {}: {}", i + 1, edits.size(), error.what());
    }
  }
  try {
    return std::move(draft).finish();
  } catch (const Error& error) {
    fail(error.code(), "the edits would leave a faulty rig: {}", error.what());
  }
}

}  // namespace rigcast
