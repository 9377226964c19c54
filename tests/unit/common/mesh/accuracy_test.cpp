#include "mesh_trials/accuracy.h"

#include <gtest/gtest.h>

#include "support/paths.h"

namespace rigcast::mesh_ik {
namespace {

TEST(MeshAccuracy, TwoHandlesReproduceEachExampleOfTheTentacle) {
  EXPECT_LT(worst_example_error(tentacle_examples(), {0, 1}), 0.005);
}

TEST(MeshAccuracy, BarBendsLessAndMoreThanItsExampleWhereALinearBlendFails) {
  for (const double degrees : {45, 180, -90}) {
    const BarErrors errors = bar_errors(degrees);
    EXPECT_LT(errors.solved, 0.02) << degrees;
    EXPECT_GT(errors.linear, 0.02) << degrees;
  }
}

TEST(MeshAccuracy, SixHandlesReproduceEachExampleOfTheFox) {
  SKIP_WITHOUT_DATA();
  const Fox fox = load_fox();
  EXPECT_LT(worst_example_error(fox.examples, fox.handles), 0.005);
}

TEST(MeshAccuracy, ExamplesBringTheFoxCloserToEveryFrameLeftOut) {
  SKIP_WITHOUT_DATA();
  const Fox fox = load_fox();
  const FoxErrors with = fox_errors(fox, true);
  const FoxErrors without = fox_errors(fox, false);
  ASSERT_EQ(with.frame_means.size(), 12);
  for (std::size_t i = 0; i < with.frame_means.size(); ++i) {
    EXPECT_LT(with.frame_means[i], without.frame_means[i]) << i;
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
