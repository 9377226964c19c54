#include "client/cli/flags/goals.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/shapes.h"
#include "client/cli/joints.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

v1::Search parse_search(const std::string& name) {
  if (name == "local") return v1::SEARCH_LOCAL;
  if (name == "nearest") return v1::SEARCH_NEAREST;
  if (name == "fastest") return v1::SEARCH_FASTEST;
  refuse("--search takes local, nearest or fastest, not '{}'", name);
}

v1::IkMethod parse_method(const std::string& name) {
  if (name == "damped") return v1::IK_METHOD_DAMPED_LEAST_SQUARES;
  if (name == "transpose") return v1::IK_METHOD_JACOBIAN_TRANSPOSE;
  if (name == "pseudo-inverse") return v1::IK_METHOD_PSEUDO_INVERSE;
  refuse("--method takes damped, transpose or pseudo-inverse, not '{}'", name);
}

// NUMBER sets the whole problem's cap, and JOINT=NUMBER one joint's.
template <class Set>
void read_caps(const Invocation& in, std::string_view flag, v1::SolveIkRequest& problem, Set set) {
  for (const std::string& text : in.texts(flag)) {
    if (text.find('=') == std::string::npos) {
      set(problem, parse_number(text, flag));
    } else {
      const Assignment given = parse_assignment(text, flag);
      set((*problem.mutable_joint_settings())[given.name], parse_number(given.value, flag));
    }
  }
}

void read_joint_settings(const Invocation& in, v1::SolveIkRequest& problem) {
  auto& settings = *problem.mutable_joint_settings();
  for (const std::string& joint : in.texts("--lock")) settings[joint].set_locked(true);
  for (const std::string& text : in.texts("--stiffness")) {
    const Assignment given = parse_assignment(text, "--stiffness");
    settings[given.name].set_stiffness(parse_number(given.value, "--stiffness"));
  }
  read_caps(in, "--max-turn", problem, [&in](auto& capped, double angle) {
    capped.set_max_turn(angle * in.angle_unit_rad());
  });
  read_caps(in, "--max-slide", problem,
            [](auto& capped, double length) { capped.set_max_slide(length); });
}

void read_style_flags(const Invocation& in, v1::SolveIkRequest& problem) {
  in.need("--blend", "--style");
  in.need("--map-point", "--style");
  if (!in.has("--style")) return;
  v1::StyleChoice& style = *problem.mutable_style();
  style.set_name(in.text("--style"));
  style.set_blend_name(in.text("--blend"));
  if (style.blend_name().find('=') != std::string::npos) {
    const Assignment given = parse_assignment(style.blend_name(), "--blend");
    style.set_blend_name(given.name);
    style.set_blend(parse_number(given.value, "--blend"));
  }
  if (in.has("--map-point")) {
    const std::vector<double> point = parse_numbers(in.text("--map-point"), "--map-point", "X,Y");
    style.mutable_map_point()->set_x(point[0]);
    style.mutable_map_point()->set_y(point[1]);
  }
}

}  // namespace

Parameters solver_parameters() {
  return Parameters{
             {"--and NODE...", "Start another goal; the goal flags after it are this node's"},
             {"--posture JOINT=NUMBERS...", "Prefer this value, with the freedom that is left"},
             {"--natural", "Pose a humanoid as a person would; it needs no goal"},
             {"--floor HEIGHT", "Keep a humanoid's soles at or above this height"},
             {"--style STYLE", "Take the pose that is likeliest in this style"},
             {"--blend STYLE[=SHARE]", "Blend in a second style, from 0 to 1. Default: 0.5"},
             {"--map-point X,Y", "Keep to the pose at this place on the style's map"},
             {"--lock JOINT...", "Do not move this joint"},
             {"--stiffness JOINT=S...", "The cost of moving it, against other joints'. Default: 1"},
             {"--max-turn [JOINT=]ANGLE...", "How far any joint, or this one, may turn"},
             {"--max-slide [JOINT=]LENGTH...", "How far any joint, or this one, may slide"},
             {"--time-step SECONDS",
              "No joint moves further than its speed limit allows in this time"},
             {"--move-root", "Let the joint that carries the whole body move"},
             {"--fix-root",
              "Keep it still. Default: only floating_base, or a root with a goal, moves"},
             {"--method METHOD", "damped (the default), transpose or pseudo-inverse"},
             {"--tolerance LENGTH", "Default: 1e-5 of the rig's size"},
             {"--angle-tolerance ANGLE", "Default: 1e-5 radians"},
             {"--max-iterations N", "For each priority level, restarts included"},
             {"--collisions", "Avoid collisions; the next three imply it"},
         } +
         obstacle_parameters();
}

v1::SolveIkRequest read_problem(Invocation& in) {
  auto problem = in.request<v1::SolveIkRequest>();
  for (v1::Goal& goal : read_goals(in)) *problem.add_goals() = std::move(goal);
  read_joint_settings(in, problem);
  read_style_flags(in, problem);
  problem.set_natural(in.has("--natural"));
  if (in.has("--floor")) problem.set_floor(in.number("--floor"));
  in.exclude("--move-root", {"--fix-root"});
  if (in.has("--move-root") || in.has("--fix-root")) problem.set_root_motion(in.has("--move-root"));
  if (in.has("--time-step")) problem.set_time_step(in.number("--time-step"));
  if (const auto collisions = read_collisions(in)) *problem.mutable_collisions() = *collisions;
  if (in.has("--search")) problem.set_search(parse_search(in.text("--search")));
  if (in.has("--method")) problem.set_method(parse_method(in.text("--method")));
  if (in.has("--tolerance")) problem.set_position_tolerance(in.number("--tolerance"));
  if (in.has("--angle-tolerance")) {
    problem.set_rotation_tolerance(in.number("--angle-tolerance") * in.angle_unit_rad());
  }
  if (in.has("--max-iterations")) {
    problem.set_max_iterations(parse_small_count(in.text("--max-iterations"), "--max-iterations"));
  }
  if (in.has("--seed") || in.has("--posture")) {
    const RigLayout rig(in);
    rig.parse_values(in.texts("--seed"), *problem.mutable_seed());
    rig.parse_values(in.texts("--posture"), *problem.mutable_posture());
  }
  return problem;
}

}  // namespace rigcast::cli
