#include "common/model/rotation.h"

#include <gtest/gtest.h>

#include "tests/support/errors.h"
#include "tests/support/random_rig.h"

namespace rigcast {
namespace {

TEST(Rotation, VectorsRoundTripAndIgnoreTheQuaternionsSign) {
  test::Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Eigen::Quaterniond q = test::random_rotation(random);
    const Eigen::Vector3d v = rotation_vector(q);
    EXPECT_LE(v.norm(), std::numbers::pi);
    EXPECT_LT(rotation_from_vector(v).angularDistance(q), 1e-14);
    EXPECT_EQ(v, rotation_vector(Eigen::Quaterniond(-q.coeffs())));
  }
}

TEST(Rotation, HalfATurnIsPiForEitherSign) {
  const Eigen::Vector3d v = rotation_vector({0, 0, -1, 0});
  EXPECT_DOUBLE_EQ(v.norm(), std::numbers::pi);
  EXPECT_EQ(v, rotation_vector({0, 0, 1, 0}));
}

TEST(Rotation, SwingIsSquareToTheAxisAndJoinsBack) {
  test::Random random(2);
  for (int i = 0; i < 200; ++i) {
    const Eigen::Quaterniond q = test::random_rotation(random);
    const Eigen::Vector3d axis = test::random_direction(random);
    const SwingTwist parts = split_swing_twist(q, axis);
    EXPECT_NEAR(parts.swing_rad.dot(axis), 0, 1e-12);
    EXPECT_NEAR(std::cos(parts.swing_rad.norm()), axis.dot(q * axis), 1e-12);
    EXPECT_LT(join_swing_twist(parts, axis).angularDistance(q), 1e-12);
  }
}

TEST(Rotation, DecomposeUndoesComposeForMirroredAndFlatScales) {
  test::Random random(3);
  for (const Eigen::Vector3d& scale : {Eigen::Vector3d(2, 3, 4), Eigen::Vector3d(1, -1, 1),
                                       Eigen::Vector3d(-2, -3, -4), Eigen::Vector3d(2, 0, 1)}) {
    const Eigen::Affine3d transform = compose({{1, 2, 3}, test::random_rotation(random), scale});
    EXPECT_TRUE(compose(decompose(transform)).isApprox(transform, 1e-12)) << scale;
    EXPECT_NEAR(nearest_rotation(transform.linear()).determinant(), 1, 1e-12);
  }
}

TEST(Rotation, ZeroAndNanQuaternionsAreRefused) {
  EXPECT_REFUSED(unit_quaternion({0, 0, 0, 0}), "zero quaternion");
  EXPECT_REFUSED(unit_quaternion({std::nan(""), 0, 0, 0}), "finite");
}

}  // namespace
}  // namespace rigcast
