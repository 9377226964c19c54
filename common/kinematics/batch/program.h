#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "common/simd/pack.h"

// What BatchFk restates a Linkage as: plain numbers, for the kernel to run in lanes.
namespace rigcast::batch_fk {

inline constexpr int kFrameWidth = 7;

using Triple = std::array<double, 3>;

// A constant that multiplies a frame on the right.
struct Transform {
  Triple translation = {0, 0, 0};
  std::array<Triple, 3> linear_columns = {};
  std::array<double, 4> rotation = {0, 0, 0, 1};  // The same as those, in a rigid program.
  bool translates = false;
  bool transforms = false;  // The linear part is not the identity.
};

// One link; see MovingLink. Frames are kept in slots, each reused once its link's last child has
// read it.
struct Step {
  enum class Kind { kTurn, kSlide, kBall, kTranslate, kScale, kWorld };

  Kind kind = Kind::kWorld;
  int parent_slot = 0;
  int slot = 0;
  Transform parent_from_base;
  int input = 0;
  double multiplier = 1;
  double shift = 0;
  int outputs = 0;  // How many of Program::outputs are its own, following the last step's.
};

struct Output {
  Transform link_from_node;
  int place = 0;  // Among a row's frames.
};

struct Program {
  std::vector<Step> steps;
  std::vector<Output> outputs;
  std::vector<int> input_columns;  // Where in a row each input is.
  std::size_t row_width = 0;
  bool rigid = true;  // Nothing scales, so a frame is a position and a quaternion.
};

struct Scratch {
  std::vector<simd::Pack> inputs;
  std::vector<std::array<simd::Pack, 12>> slots;
};

void run_program(const Program& program, std::span<const double> values, std::span<double> frames,
                 Scratch& scratch);

// nearest_rotation() as x y z w, for matrices too near to singular for the kernel's iteration.
std::array<double, 4> nearest_quaternion(const std::array<Triple, 3>& columns);

}  // namespace rigcast::batch_fk
