#include "tests/bench/bench/race.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>
#include <numeric>

namespace rigcast::bench {
namespace {

constexpr double kUntimed = std::numeric_limits<double>::infinity();

// Returns the CPU time, and adds the time of each item to `item_us`.
double run_block(const Contender& contender, std::size_t first, std::size_t count,
                 std::vector<double>& item_us) {
  const simd::ScopedInstructionSet scope(contender.instruction_set != nullptr
                                             ? *contender.instruction_set
                                             : simd::instruction_sets().front());
  const double start_us = thread_cpu_us();
  if (contender.many) {
    contender.many(first, count);
    return thread_cpu_us() - start_us;
  }
  auto before = std::chrono::steady_clock::now();
  for (std::size_t item = first; item < first + count; ++item) {
    contender.one(item);
    const auto after = std::chrono::steady_clock::now();
    const std::chrono::duration<double, std::micro> elapsed = after - before;
    item_us.push_back(elapsed.count());
    before = after;
  }
  return thread_cpu_us() - start_us;
}

}  // namespace

std::vector<Timing> race(const std::vector<Contender>& contenders, const RaceOptions& options) {
  const std::size_t blocks = (options.items + options.block - 1) / options.block;
  std::vector block_us(contenders.size(), std::vector(blocks, kUntimed));
  std::vector<std::vector<double>> item_us(contenders.size());
  for (std::vector<double>& times : item_us) times.reserve(options.items * options.passes);
  for (int pass = 0; pass < options.passes; ++pass) {
    for (std::size_t block = 0; block < blocks; ++block) {
      const std::size_t first = block * options.block;
      const std::size_t count = std::min(options.block, options.items - first);
      for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
        // Whoever goes first warms the caches for the others, so that changes with each pass.
        const std::size_t i = (turn + pass) % contenders.size();
        block_us[i][block] =
            std::min(block_us[i][block], run_block(contenders[i], first, count, item_us[i]));
      }
    }
  }
  std::vector<Timing> timings(contenders.size());
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    timings[i].mean_us = std::reduce(block_us[i].begin(), block_us[i].end()) / options.items;
    if (contenders[i].one) timings[i].p99_us = quantile(item_us[i], 0.99);
  }
  return timings;
}

double thread_cpu_us() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

double quantile(std::vector<double> values, double q) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(q * (values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

const simd::InstructionSet* avx2_if_not_best() {
  const auto& sets = simd::instruction_sets();
  const auto found = std::ranges::find(sets, "AVX2", &simd::InstructionSet::name);
  return found == sets.begin() || found == sets.end() ? nullptr : &*found;
}

}  // namespace rigcast::bench
