#include "common/simd/instruction_set.h"

#include <hwy/targets.h>

namespace rigcast::simd {

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      found.push_back({hwy::TargetName(target), target});
    }
    return found;
  }();
  return sets;
}

ScopedInstructionSet::ScopedInstructionSet(const InstructionSet& set) {
  hwy::SetSupportedTargetsForTest(set.target);
}

ScopedInstructionSet::~ScopedInstructionSet() { hwy::SetSupportedTargetsForTest(0); }

}  // namespace rigcast::simd
