#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "common/ik/lanes/chain.h"
#include "common/ik/lanes/kernel.h"

// Where restarts begin. Starts are numbered, and a start's pose follows from its number alone.
namespace rigcast::arm {

// A number in [0, 1) that looks random and depends only on the arguments.
inline double scatter(int start, std::size_t variable) {
  std::uint64_t bits = (static_cast<std::uint64_t>(start) << 32 | variable) + 1;
  for (int round = 0; round < 2; ++round) {
    bits *= 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
    bits ^= bits >> 29;
  }
  return static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
}

inline void place_start(const Chain& chain, int start, int lane, Lanes& lanes) {
  for (std::size_t i = 0; i < chain.variables.size(); ++i) {
    const Variable& variable = chain.variables[i];
    lanes.variables[i].value.lane[lane] =
        std::min(variable.start_lower + variable.start_width * scatter(start, i), variable.upper);
  }
}

// The tip's pose at each of the first starts. Looking through them costs less than one iteration,
// and beginning from those nearest the target saves one or two.
class StartTable {
 public:
  static constexpr int kCount = 256;
  using Shortlist = std::array<int, simd::kMaxLanes>;

  // For when the chain has changed.
  void clear() { kernel_ = {}; }
  // Does nothing unless the chain or the kernel is new. No lane may be busy.
  void build(const Chain& chain, const Kernel& kernel, Lanes& lanes);

  // Starts that put the tip near the lane's target, the nearest first.
  [[nodiscard]] Shortlist near_target(const Chain& chain, const Lanes& lanes, int lane) const;

 private:
  Kernel kernel_;
  std::array<TipPoses, kCount / simd::kMaxLanes> poses_;
};

}  // namespace rigcast::arm
