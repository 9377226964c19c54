#include "client/cli/joints.h"

#include "client/cli/commands/edits.h"
#include "client/cli/flags/input.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

Parameters rotation_limit_parameters() {
  return {{"--swing ANGLE", "Ball, free and character joints: the half-angle of the cone"},
          {"--twist LOWER,UPPER", "The turn about the twist axis"},
          {"--twist-axis DIRECTION", "In the node's coordinates. Default: x"}};
}

bool has_rotation_limits(const Invocation& in) {
  return in.has("--swing") || in.has("--twist") || in.has("--twist-axis");
}

v1::RotationLimits read_rotation_limits(const Invocation& in) {
  v1::RotationLimits limits;
  if (in.has("--swing")) limits.set_swing(in.number("--swing") * in.angle_unit_rad());
  if (in.has("--twist")) {
    *limits.mutable_twist() = parse_range(in.text("--twist"), "--twist", in.angle_unit_rad());
  }
  if (in.has("--twist-axis")) {
    *limits.mutable_twist_axis() = parse_axis(in.text("--twist-axis"), "--twist-axis");
  }
  return limits;
}

int run_limits(Invocation& in) {
  const bool any = in.has("--range") || has_rotation_limits(in);
  if (any == in.has("--none")) refuse("give --range, or --swing and --twist, or else --none");
  v1::Edit edit;
  auto& limits = *edit.mutable_set_limits();
  limits.set_joint(in.text("JOINT"));
  if (has_rotation_limits(in)) *limits.mutable_rotation_limits() = read_rotation_limits(in);
  if (in.has("--range")) {
    const RigLayout rig(in);
    const v1::JointLayout* joint = rig.find_joint(limits.joint());
    if (in.has("--in-part") && in.angle_unit_rad() != 1) {
      refuse("give --range in radians with --in-part, without --degrees");
    }
    for (const std::string& text : in.texts("--range")) {
      const double unit = joint != nullptr ? rig.unit(*joint, limits.limits_size()) : 1;
      *limits.add_limits() = parse_range(text, "--range", unit);
    }
  }
  return apply_edit(in, edit, fmt::format("set the limits of '{}'", limits.joint()));
}

// What one typed unit of --max-speed is: an angle, except for a prismatic joint.
double speed_unit(Invocation& in) {
  if (in.angle_unit_rad() == 1) return 1;
  if (in.has("--in-part")) refuse("give --max-speed in radians with --in-part, without --degrees");
  const RigLayout rig(in);
  const v1::JointLayout* joint = rig.find_joint(in.text("JOINT"));
  return joint != nullptr && joint->kind() == v1::JOINT_KIND_PRISMATIC ? 1 : in.angle_unit_rad();
}

int run_joint(Invocation& in) {
  in.exclude("--passive", {"--driven"});
  v1::Edit edit;
  auto& change = *edit.mutable_change_joint();
  if (in.has("--max-speed")) change.set_max_speed(in.number("--max-speed") * speed_unit(in));
  if (in.has("--max-slide-speed")) change.set_max_slide_speed(in.number("--max-slide-speed"));
  if (in.has("--passive") || in.has("--driven")) change.set_passive(in.has("--passive"));
  if (change.ByteSizeLong() == 0) refuse("say what to change; see 'rigcast joint --help'");
  change.set_joint(in.text("JOINT"));
  return apply_edit(in, edit, fmt::format("changed joint '{}'", change.joint()));
}

v1::Vector3 point_or_origin(const Invocation& in, const char* flag) {
  return in.has(flag) ? parse_vector(in.text(flag), flag) : v1::Vector3();
}

void read_weld_frame(const Invocation& in, const char* point, const char* rpy,
                     v1::Transform& frame) {
  *frame.mutable_translation() = point_or_origin(in, point);
  if (in.has(rpy)) *frame.mutable_rotation() = parse_rpy(in.text(rpy), rpy, in.angle_unit_rad());
}

int run_loop_set(Invocation& in) {
  in.need("--rpy", "--weld");
  in.need("--other-rpy", "--weld");
  v1::Edit edit;
  v1::Loop& loop = *edit.mutable_set_loop();
  loop.set_name(in.has("--name") ? in.text("--name") : in.text("NODE"));
  loop.set_node(in.text("NODE"));
  loop.set_other_node(in.text("OTHER"));
  if (in.has("--weld")) {
    v1::Loop::Frames& frames = *loop.mutable_frames();
    read_weld_frame(in, "--point", "--rpy", *frames.mutable_frame());
    read_weld_frame(in, "--other-point", "--other-rpy", *frames.mutable_other_frame());
  } else {
    *loop.mutable_points()->mutable_point() = point_or_origin(in, "--point");
    *loop.mutable_points()->mutable_other_point() = point_or_origin(in, "--other-point");
  }
  return apply_edit(in, edit, fmt::format("set loop '{}'", loop.name()));
}

int run_loop_remove(Invocation& in) {
  v1::Edit edit;
  edit.set_remove_loop(in.text("NAME"));
  return apply_edit(in, edit, fmt::format("removed loop '{}'", in.text("NAME")));
}

}  // namespace

Commands joint_commands() {
  const Parameters named = rig_parameter() + Parameters{{"JOINT", "The joint"}};
  return {
      {"limits",
       "Replace a joint's limits",
       named +
           Parameters{
               {"--range LOWER,UPPER...", "Once for each of its numbers; a side may be empty"}} +
           rotation_limit_parameters() + Parameters{{"--none", "Remove the limits"}} +
           edit_parameters(),
       {"limits arm elbow --range -90,120 --degrees",
        "limits fox b_Neck_04 --swing 40 --twist -20,20 --degrees"},
       run_limits},
      {"joint",
       "Change a joint's speed limit, or whether it has a motor",
       named +
           Parameters{
               {"--max-speed SPEED",
                "An angle, or a prismatic joint's length, a second; 0 is none"},
               {"--max-slide-speed SPEED", "For planar, free and character joints; 0 is none"},
               {"--passive", "It has no motor, and moves as its loops make it"},
               {"--driven", "It has a motor"}} +
           edit_parameters(),
       {"joint arm elbow --max-speed 120 --degrees", "joint linkage rocker --passive"},
       run_joint},
      {"loop", "Set and remove closed loops", {}, {"loop remove linkage pin"}},
      {"loop set",
       "Keep two points or frames together, or replace the loop of that name",
       rig_parameter() +
           Parameters{{"NODE", "One side"},
                      {"[OTHER]", "The other side's node. Default: the world"},
                      {"--name NAME", "Default: NODE"},
                      {"--point X,Y,Z", "In NODE's coordinates. Default: its origin"},
                      {"--other-point X,Y,Z", "In OTHER's coordinates. Default: its origin"},
                      {"--weld", "Keep their rotations together too"},
                      {"--rpy ROLL,PITCH,YAW", "With --weld: the frame's turn in NODE"},
                      {"--other-rpy ROLL,PITCH,YAW", "With --weld: the frame's turn in OTHER"}} +
           edit_parameters(),
       {"loop set linkage coupler rocker --point 0.4,0,0 --other-point 0,0,0.25 --name pin"},
       run_loop_set},
      {"loop remove",
       "Remove a loop",
       rig_parameter() + Parameters{{"NAME", "Its name"}} + edit_parameters(),
       {"loop remove linkage pin"},
       run_loop_remove},
  };
}

}  // namespace rigcast::cli
