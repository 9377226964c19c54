#include "tests/mesh_trials/accuracy.h"

#include <gtest/gtest.h>

#include "tests/support/paths.h"

namespace rigcast::mesh_ik {
namespace {

// Here and in the other tests of meshes, a bound on an error is a few times what the solver gives,
// so that a loss of accuracy fails long before it could be seen.

TEST(MeshAccuracy, TwoHandlesReproduceEachExampleOfTheTentacle) {
  EXPECT_LT(worst_example_error(tentacle_examples(), {0, 1}), 1e-8);
}

TEST(MeshAccuracy, BarBendsLessAndMoreThanItsExampleWhereALinearBlendFails) {
  for (const double degrees : {45, 180, -90}) {
    const BarErrors errors = bar_errors(degrees);
    EXPECT_LT(errors.solved, 2e-4) << degrees;
    EXPECT_GT(errors.linear, 0.02) << degrees;
  }
}

TEST(MeshAccuracy, SixHandlesReproduceEachExampleOfTheFox) {
  SKIP_WITHOUT_DATA();
  const Fox fox = load_fox();
  EXPECT_LT(worst_example_error(fox.examples, fox.handles), 1e-8);
}

TEST(MeshAccuracy, ExamplesBringTheFoxCloserToEveryFrameLeftOut) {
  SKIP_WITHOUT_DATA();
  const Fox fox = load_fox();
  const FoxErrors with = fox_errors(fox, true);
  const FoxErrors without = fox_errors(fox, false);
  EXPECT_LT(with.mean, 0.01);
  ASSERT_EQ(with.frame_means.size(), 12);
  for (std::size_t i = 0; i < with.frame_means.size(); ++i) {
    EXPECT_LT(with.frame_means[i], without.frame_means[i]) << i;
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
