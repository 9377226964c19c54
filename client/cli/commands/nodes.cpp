#include <algorithm>

#include "client/cli/commands/edits.h"
#include "client/cli/flags/files.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/shapes.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

template <class Kind>
void read_joint_axis(const Invocation& in, Kind& kind) {
  if (in.has("--axis")) *kind.mutable_axis() = parse_axis(in.text("--axis"), "--axis");
}

template <class Kind>
void read_axis_and_range(const Invocation& in, Kind& kind, double unit) {
  read_joint_axis(in, kind);
  if (in.has("--range")) *kind.mutable_limits() = parse_range(in.text("--range"), "--range", unit);
}

v1::Joint read_joint(const Invocation& in) {
  const std::string text = in.text("--joint");
  v1::Joint joint;
  parse_text_format(text.find('{') == std::string::npos ? text + " {}" : text, "--joint", joint);
  if (joint.has_revolute()) {
    read_axis_and_range(in, *joint.mutable_revolute(), in.angle_unit_rad());
  } else if (joint.has_prismatic()) {
    read_axis_and_range(in, *joint.mutable_prismatic(), 1);
  } else if (joint.has_continuous() && !in.has("--range")) {
    read_joint_axis(in, *joint.mutable_continuous());
  } else if (in.has("--axis") || in.has("--range")) {
    refuse(
        "--axis is for revolute, continuous and prismatic joints, and --range for revolute and "
        "prismatic ones; write others in full, as in --joint 'planar {{ normal {{ y: 1 }} }}'");
  }
  if (in.has("--joint-name")) joint.set_name(in.text("--joint-name"));
  return joint;
}

std::optional<v1::Transform> read_transform(const Invocation& in) {
  in.exclude("--matrix", {"--translation", "--rotation", "--rpy", "--scale"});
  in.exclude("--rotation", {"--rpy"});
  v1::Transform transform;
  if (in.has("--translation")) {
    *transform.mutable_translation() = parse_vector(in.text("--translation"), "--translation");
  }
  if (in.has("--rotation")) {
    *transform.mutable_rotation() = parse_quaternion(in.text("--rotation"), "--rotation");
  }
  if (in.has("--rpy")) {
    *transform.mutable_rotation() = parse_rpy(in.text("--rpy"), "--rpy", in.angle_unit_rad());
  }
  if (in.has("--scale")) {
    const v1::Vector3 scale = parse_vector(in.text("--scale"), "--scale");
    transform.mutable_scale()->set_x(scale.x());
    transform.mutable_scale()->set_y(scale.y());
    transform.mutable_scale()->set_z(scale.z());
  }
  if (in.has("--matrix")) {
    const std::vector<double> matrix = parse_numbers(in.text("--matrix"), "--matrix");
    transform.mutable_matrix()->Assign(matrix.begin(), matrix.end());
  }
  if (transform.ByteSizeLong() == 0) return std::nullopt;
  return transform;
}

// The fields that Node and Edit.ChangeNode have in common.
template <class NodeOrChange>
void read_node_fields(const Invocation& in, NodeOrChange& node) {
  for (const char* flag : {"--axis", "--range", "--joint-name"}) in.need(flag, "--joint");
  if (const auto transform = read_transform(in)) *node.mutable_transform() = *transform;
  if (in.has("--joint")) *node.mutable_joint() = read_joint(in);
  if (in.has("--material")) node.set_material(in.text("--material"));
  if (in.has("--keep-materials")) node.set_keep_materials(true);
  if (in.has("--part")) node.set_part(in.text("--part"));
  if (in.has("--mass")) node.set_mass(in.number("--mass"));
  if (in.has("--center-of-mass")) {
    *node.mutable_center_of_mass() = parse_vector(in.text("--center-of-mass"), "--center-of-mass");
  }
}

int run_node_add(Invocation& in) {
  v1::Edit edit;
  v1::Node& node = *edit.mutable_add_node();
  node.set_name(in.text("NODE"));
  node.set_parent(in.text("--parent"));
  read_node_fields(in, node);
  for (const std::string& shape : in.texts("--shape"))
    *node.add_shapes() = parse_shape(shape, "--shape");
  return apply_edit(in, edit, fmt::format("added node '{}'", node.name()));
}

int run_node_change(Invocation& in) {
  in.exclude("--no-joint", {"--joint"});
  in.exclude("--no-shapes", {"--shape"});
  in.exclude("--inherit-materials", {"--keep-materials"});
  v1::Edit edit;
  auto& change = *edit.mutable_change_node();
  read_node_fields(in, change);
  if (in.has("--inherit-materials")) change.set_keep_materials(false);
  change.set_remove_joint(in.has("--no-joint"));
  if (in.has("--no-shapes")) change.mutable_shapes();
  for (const std::string& shape : in.texts("--shape")) {
    *change.mutable_shapes()->add_shapes() = parse_shape(shape, "--shape");
  }
  if (change.ByteSizeLong() == 0) refuse("say what to change; see 'rigcast node change --help'");
  change.set_node(in.text("NODE"));
  return apply_edit(in, edit, fmt::format("changed node '{}'", change.node()));
}

int run_node_reparent(Invocation& in) {
  v1::Edit edit;
  auto& move = *edit.mutable_reparent_node();
  move.set_node(in.text("NODE"));
  move.set_parent(in.text("PARENT"));
  move.set_keep_world(in.has("--keep-world"));
  return apply_edit(in, edit, fmt::format("reparented node '{}'", move.node()));
}

int run_node_remove(Invocation& in) {
  v1::Edit edit;
  edit.mutable_remove_node()->set_node(in.text("NODE"));
  return apply_edit(in, edit, fmt::format("removed node '{}'", in.text("NODE")));
}

Parameters node_field_parameters() {
  return {
      {"--translation X,Y,Z", "In the parent's coordinates"},
      {"--rotation X,Y,Z,W", "A quaternion"},
      {"--rpy ROLL,PITCH,YAW", "Angles about the parent's x, y and z"},
      {"--scale X,Y,Z", "Along its own axes"},
      {"--matrix NUMBERS", "The whole transform: 16 numbers, column after column"},
      {"--joint KIND", "revolute, prismatic, ball and so on, or a joint as in a .rig file"},
      {"--axis DIRECTION", "The joint's axis: X,Y,Z, or x, -y and so on. Default: z"},
      {"--range LOWER,UPPER", "The joint's limits"},
      {"--joint-name NAME", "Default: the node's"},
      {"--shape SHAPE...",
       "box=X,Y,Z, sphere=R, cylinder=R,L, mesh=FILE and so on, or as in a .rig file"},
      {"--material NAME", "For it and all below it; '' inherits"},
      {"--keep-materials", "It and all below it keep their own colours, and inherit none"},
      {"--part NAME", "A part to instance below it; '' is none"},
      {"--mass KILOGRAMS", "For centre-of-mass goals"},
      {"--center-of-mass X,Y,Z", "In its own coordinates"},
  };
}

}  // namespace

Commands node_commands() {
  const Parameters named = rig_parameter() + Parameters{{"NODE", "The node's name"}};
  return {
      {"node", "Add, change, reparent and remove nodes", {}, {"node remove arm probe"}},
      {"node add",
       "Add a node",
       named + Parameters{{"--parent NODE", "Default: none"}} + node_field_parameters() +
           file_parameters() + edit_parameters(),
       {"node add arm probe --parent tool --translation 0,0,0.1 --shape cylinder=0.01,0.2",
        "node add arm lid --parent tool --joint revolute --axis y --range 0,90 --degrees"},
       run_node_add},
      {"node change",
       "Change a node; its transform, its joint and its shapes are each replaced whole",
       named + node_field_parameters() +
           Parameters{{"--no-joint", "Remove its joint"},
                      {"--no-shapes", "Remove its shapes"},
                      {"--inherit-materials", "Undo --keep-materials"}} +
           file_parameters() + edit_parameters(),
       {"node change arm probe --material red --shape sphere=0.03"},
       run_node_change},
      {"node reparent",
       "Give a node another parent",
       named +
           Parameters{{"[PARENT]", "Default: none, which makes it a root"},
                      {"--keep-world", "Leave it where it is in the world"}} +
           edit_parameters(),
       {"node reparent scene cup tool --keep-world"},
       run_node_reparent},
      {"node remove",
       "Remove a node and all below it",
       named + edit_parameters(),
       {"node remove arm probe"},
       run_node_remove},
  };
}

}  // namespace rigcast::cli
