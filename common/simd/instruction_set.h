#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rigcast::simd {

struct InstructionSet {
  std::string name;  // Highway's, in which AVX-512 is "AVX3".
  std::int64_t target = 0;
};

// Those that kernels are compiled for and this CPU has. The first is the best, and the default.
const std::vector<InstructionSet>& instruction_sets();

// Has every kernel in the process use one set until the end of the scope. For tests and
// benchmarks: no kernel may be running when it begins or ends.
class ScopedInstructionSet {
 public:
  explicit ScopedInstructionSet(const InstructionSet& set);
  ~ScopedInstructionSet();
  ScopedInstructionSet(const ScopedInstructionSet&) = delete;
  ScopedInstructionSet& operator=(const ScopedInstructionSet&) = delete;
};

}  // namespace rigcast::simd
