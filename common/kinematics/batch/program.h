#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "common/simd/pack.h"

// What BatchFk compiles a skeleton into: plain numbers, for the kernel to run in lanes.
namespace rigcast::batch_fk {

inline constexpr int kFrameWidth = 7;

using Triple = std::array<double, 3>;

// Joints are broken down into these. Each multiplies a frame on the right.
struct Motion {
  enum class Kind {
    kTurn,       // About `axis`, by scale * input + shift.
    kSlide,      // Along `axis`, by the same.
    kTranslate,  // By three inputs.
    kRotate,     // By four, a unit quaternion.
    kScale,      // By three.
  };
  Kind kind = Kind::kTurn;
  int input = 0;
  Triple axis = {0, 0, 0};
  double scale = 1;
  double shift = 0;
};

// One node. Frames are kept in slots, each reused once its node's last child has read it.
struct Step {
  int parent_slot = 0;
  int slot = 0;
  // parent_from_joint.
  Triple translation = {0, 0, 0};
  std::array<Triple, 3> linear_columns = {};
  std::array<double, 4> rotation = {0, 0, 0, 1};  // The same as those, in a rigid program.
  bool translates = false;
  bool transforms = false;  // The linear part is not the identity.
  // How many of Program::motions and Program::outputs are its own, following the last step's.
  int motions = 0;
  int outputs = 0;
};

struct Program {
  std::vector<Step> steps;
  std::vector<Motion> motions;
  std::vector<int> outputs;                     // Places among a row's frames.
  std::vector<std::pair<int, int>> row_inputs;  // An input, and the column that it is read from.
  std::size_t row_width = 0;
  bool rigid = true;  // Nothing scales, so a frame is a position and a quaternion.
};

struct Scratch {
  std::vector<simd::Pack> inputs;  // Those that rows do not give are filled in beforehand.
  std::vector<std::array<simd::Pack, 12>> slots;  // The world is in the first to begin with.
};

void run_program(const Program& program, std::span<const double> values, std::span<double> frames,
                 Scratch& scratch);

// nearest_rotation() as x y z w, for matrices too near to singular for the kernel's iteration.
std::array<double, 4> nearest_quaternion(const std::array<Triple, 3>& columns);

}  // namespace rigcast::batch_fk
