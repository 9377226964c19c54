#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "common/simd/instruction_set.h"

namespace rigcast::bench {

// One way of doing a list of items, which gives the same result each time. Set one of the two.
struct Contender {
  std::function<void(std::size_t item)> one;
  std::function<void(std::size_t first, std::size_t count)> many;
  const simd::InstructionSet* instruction_set = nullptr;  // Default: the best.
};

struct RaceOptions {
  std::size_t items = 0;
  std::size_t block = 250;
  int passes = 3;
};

// For an item.
struct Timing {
  double mean_us = 0;
  double p99_us = 0;  // Only for Contender::one.
};

// The contenders take turns block by block on this thread, so that all meet the same conditions.
// The mean is thread CPU time, each block at its best pass. That clock is too slow to read for each
// item, so the percentile is of elapsed time, over every item of every pass.
std::vector<Timing> race(const std::vector<Contender>& contenders, const RaceOptions& options);

double thread_cpu_us();

// The q-th quantile, from 0 to 1.
double quantile(std::vector<double> values, double q);

// Null unless the CPU has AVX2 and something better too.
const simd::InstructionSet* avx2_if_not_best();

}  // namespace rigcast::bench
