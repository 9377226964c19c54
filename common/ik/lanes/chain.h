#pragma once

#include <array>
#include <vector>

// A path from the world to a tip, reduced to what the lanes need: fixed and held joints are folded
// away, and each joint left turns about, or slides along, the z axis of a rigid frame.
namespace rigcast::arm {

// A rigid transform: three rows, each of three rotation entries and then the translation.
using Frame = std::array<std::array<double, 4>, 3>;

// A number that the solver moves: the value of an independent joint.
struct Variable {
  int offset = 0;  // In a pose.
  double lower = 0;
  double upper = 0;
  double unit = 1;        // The change that counts as much as a radian does.
  bool periodic = false;  // A whole turn leaves the tip where it is.
  // Where restarts begin: the limits, or a stretch of them that holds every distinct answer.
  double start_lower = 0;
  double start_width = 0;
};

// A moving joint, follower or not. With motion = scale * variable + shift,
//   previous_from_this = translate(origin) * rotate_x(twist) * (rotate_z or translate_z)(motion).
// Any rotation is rotate_z * rotate_x * rotate_z, and the outer two are absorbed by the joints on
// either side, so one angle stands for a whole matrix.
struct Link {
  std::array<double, 3> origin = {0, 0, 0};
  double cos_twist = 1;
  double sin_twist = 0;
  double scale = 1;
  double shift = 0;
  // A slide has no angle to absorb its neighbours' into, so it also turns about z by a fixed one.
  double cos_spin = 1;
  double sin_spin = 0;
  // What the Jacobian's rows are multiplied by: scale * Variable::unit * the residual's weight.
  double position_gain = 1;
  double rotation_gain = 1;
  int variable = 0;
  bool slides = false;
  bool shares_variable = false;  // A link nearer the tip has the same variable.
};

struct Chain {
  // The base is the world turned about z, which the first joint has no neighbour to absorb.
  double cos_base_spin = 1;
  double sin_base_spin = 0;
  std::vector<Link> links;  // From the tip to the base, the order in which they are walked.
  Frame last_from_tip{};    // In the frame of links.front().
  std::vector<Variable> variables;
  // What a length and an angle are multiplied by in the residual; 0 for a part with no target.
  double position_weight = 1;
  double rotation_weight = 1;
};

}  // namespace rigcast::arm
