#include "model/error.h"
#include "wire/geometry.h"
#include "wire/rig.h"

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
  return change;
}

SetLimits read_limits(const v1::Edit::SetLimits& given) {
  SetLimits set{.joint = given.joint()};
  for (const v1::Range& range : given.limits()) set.limits.push_back(read(range));
  if (given.has_rotation_limits()) set.rotation_limits = read(given.rotation_limits());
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
    case v1::Edit::ACTION_NOT_SET:
      break;
  }
  refuse("an edit needs an action, such as add_node");
}

}  // namespace

Edit read(const v1::Edit& edit) { return {.part = edit.part(), .action = read_action(edit)}; }

}  // namespace rigcast::wire
