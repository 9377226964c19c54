#pragma once

#include <array>
#include <functional>
#include <span>

namespace rigcast::arm {

// The one goal, in the world. Parts that the Tip does not ask for are ignored.
struct Target {
  std::array<double, 3> position = {0, 0, 0};
  std::array<double, 4> rotation = {0, 0, 0, 1};  // x y z w, of any length but zero.
};

enum class Search {
  kLocal,    // Descend from the seed and never jump.
  kNearest,  // The local answer if it reaches, else the nearest to the seed that restarts find.
  kFastest,  // The first answer that any attempt finds.
};

struct Options {
  Search search = Search::kNearest;
  double position_tolerance = 1e-5;  // In the rig's units.
  double rotation_tolerance_rad = 1e-5;
  int max_iterations = 100;  // Of one attempt.
  int max_restarts = 500;    // Attempts from elsewhere than the seed.
  // Polled about once a millisecond, if set. True makes the solve throw Error(kCancelled).
  std::function<bool()> cancelled;
  // If set, a pose that reaches is an answer only if this agrees. It gets the moving joints'
  // values.
  std::function<bool(std::span<const double>)> admits;
};

struct Result {
  // By the solver's own FK, which agrees with forward_kinematics() to rounding, and with a margin
  // for that. If false, the answer is the best pose found, and no worse than the clamped seed.
  bool reached = false;
  bool out_of_iterations = false;  // The answer was still improving at `max_iterations`.
  int iterations = 0;              // Steps in sequence: lanes that step together count once.
};

}  // namespace rigcast::arm
