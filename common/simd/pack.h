#pragma once

#include <array>

namespace rigcast::simd {

inline constexpr int kMaxLanes = 8;

// One number for each lane, in memory. Instruction sets with fewer lanes use the first ones.
struct alignas(64) Pack {
  std::array<double, kMaxLanes> lane = {};
};

struct alignas(32) FloatPack {
  std::array<float, kMaxLanes> lane = {};
};

}  // namespace rigcast::simd
