#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/ik/lanes/kernel.h"

// Where restarts begin.
namespace rigcast::ik::lanes {

// A number in [0, 1) that looks random and depends only on the arguments.
inline float scatter(int start, std::size_t number) {
  std::uint64_t bits = (static_cast<std::uint64_t>(start) << 32 | number) + 1;
  for (int round = 0; round < 2; ++round) {
    bits *= 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
    bits ^= bits >> 29;
  }
  return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-24F;
}

// The value that is `share` of the way through a number's window, which is about `middle` as far
// as the bounds allow.
inline float in_window(const Number& number, float lower, float upper, float middle, float share) {
  const float width = 2 * number.half_window;
  if (upper - lower > width) {
    lower = std::clamp(middle - number.half_window, lower, upper - width);
    upper = std::min(upper, lower + width);
  }
  return std::min(lower + share * (upper - lower), upper);
}

// For an arm: scattered poses, with where each puts the tip. Looking through them costs less than
// one iteration, and beginning from those nearest the target saves one or two.
class StartTable {
 public:
  using Shortlist = std::array<int, simd::kMaxLanes>;
  // A part of the table gives one shortlist.
  static constexpr int kParts = 2;

  // Whether the program has one effector, and starts that need not depend on the seed.
  static bool suits(const Program& program);

  // For when the program has changed.
  void clear() { kernel_ = {}; }
  // Does nothing unless the program or the kernel is new.
  void build(const Program& program, const Kernel& kernel, Lanes& lanes);

  // Starts that put the tip near the target, the nearest first. A seed draws them toward itself.
  [[nodiscard]] Shortlist near(const Program& program, int part, const TipPose& target,
                               std::span<const float> seed) const;
  void place(int start, int lane, Lanes& lanes) const;

 private:
  static constexpr int kBlocksPerPart = 32;

  Kernel kernel_;
  std::vector<TipPoses> poses_;
  std::vector<FloatPack> values_;
  std::vector<NumberLanes> spared_;
};

}  // namespace rigcast::ik::lanes
