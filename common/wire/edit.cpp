#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "common/wire/rig.h"

namespace rigcast::wire {
namespace {

ChangeNode read_change(const v1::Edit::ChangeNode& given) {
  ChangeNode change{.name = given.node(), .remove_joint = given.remove_joint()};
  if (given.has_joint() && given.remove_joint()) refuse("give either a joint or remove_joint");
  if (given.has_transform()) change.parent_from_joint = read(given.transform());
  if (given.has_joint()) change.joint = read(given.joint());
  if (given.has_shapes()) {
    change.shapes.emplace();
    for (const v1::Shape& shape : given.shapes().shapes()) change.shapes->push_back(read(shape));
  }
  if (given.has_material()) change.material = given.material();
  if (given.has_part()) change.part = given.part();
  if (given.has_mass()) change.mass_kg = given.mass();
  if (given.has_center_of_mass()) {
    change.center_of_mass = read(given.center_of_mass(), "the centre of mass");
  }
  if (given.has_keep_materials()) change.keeps_materials = given.keep_materials();
  return change;
}

ChangeJoint read_joint_change(const v1::Edit::ChangeJoint& given) {
  ChangeJoint change{.joint = given.joint()};
  if (given.has_max_speed()) change.max_speed = given.max_speed();
  if (given.has_max_slide_speed()) change.max_slide_speed = given.max_slide_speed();
  if (given.has_passive()) change.passive = given.passive();
  return change;
}

SetLimits read_limits(const v1::Edit::SetLimits& given) {
  SetLimits set{.joint = given.joint()};
  for (const v1::Range& range : given.limits()) set.limits.push_back(read(range));
  if (given.has_rotation_limits()) set.rotation_limits = read(given.rotation_limits());
  return set;
}

SetBones read_bones(const v1::Edit& edit) {
  if (!edit.part().empty()) refuse("the bone map is the whole rig's; leave out 'part'");
  SetBones set{.resets = edit.set_bones().reset()};
  for (const v1::Bone& bone : edit.set_bones().bones())
    set.bones.push_back({bone.role(), bone.node()});
  return set;
}

decltype(Edit::action) read_action(const v1::Edit& edit) {
  switch (edit.action_case()) {
    case v1::Edit::kAddNode:
      return AddNode{read(edit.add_node())};
    case v1::Edit::kRemoveNode:
      return RemoveNode{edit.remove_node().node()};
    case v1::Edit::kReparentNode:
      return ReparentNode{edit.reparent_node().node(), edit.reparent_node().parent(),
                          edit.reparent_node().keep_world()};
    case v1::Edit::kChangeNode:
      return in_context("node", edit.change_node().node(),
                        [&] { return read_change(edit.change_node()); });
    case v1::Edit::kSetLimits:
      return read_limits(edit.set_limits());
    case v1::Edit::kSetMaterial:
      return SetMaterial{read(edit.set_material())};
    case v1::Edit::kRemoveMaterial:
      return RemoveMaterial{edit.remove_material()};
    case v1::Edit::kSetPart:
      return SetPart{read(edit.set_part())};
    case v1::Edit::kRemovePart:
      return RemovePart{edit.remove_part()};
    case v1::Edit::kChangeJoint:
      return read_joint_change(edit.change_joint());
    case v1::Edit::kSetLoop:
      return SetLoop{read(edit.set_loop())};
    case v1::Edit::kRemoveLoop:
      return RemoveLoop{edit.remove_loop()};
    case v1::Edit::kExcludePair:
      return ExcludePair{read(edit.exclude_pair())};
    case v1::Edit::kIncludePair:
      return IncludePair{read(edit.include_pair())};
    case v1::Edit::kExcludeOverlapping:
      if (!edit.part().empty())
        refuse("exclude_overlapping looks at the whole rig; leave out 'part'");
      return ExcludeOverlapping{edit.exclude_overlapping().in_current_pose()};
    case v1::Edit::kSetBones:
      return read_bones(edit);
    case v1::Edit::ACTION_NOT_SET:
      break;
  }
  refuse("an edit needs an action, such as add_node");
}

}  // namespace

Edit read(const v1::Edit& edit) { return {.part = edit.part(), .action = read_action(edit)}; }

}  // namespace rigcast::wire
