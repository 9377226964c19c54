#pragma once

#include <gtest/gtest.h>

#include "common/simd/instruction_set.h"

namespace rigcast::test {

// A fixture whose tests run once for each instruction set that the CPU has.
class EachInstructionSet : public ::testing::TestWithParam<std::size_t> {
  simd::ScopedInstructionSet scope_{simd::instruction_sets()[GetParam()]};
};

#define FOR_EACH_INSTRUCTION_SET(Fixture)                                                          \
  INSTANTIATE_TEST_SUITE_P(                                                                        \
      Simd, Fixture, ::testing::Range<std::size_t>(0, ::rigcast::simd::instruction_sets().size()), \
      [](const auto& info) { return ::rigcast::simd::instruction_sets()[info.param].name; })

}  // namespace rigcast::test
