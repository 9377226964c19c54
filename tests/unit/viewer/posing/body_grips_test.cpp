#include "viewer/posing/body_grips.h"

#include <gtest/gtest.h>

#include "common/humanoid/body/recognise.h"
#include "tests/support/paths.h"
#include "tests/unit/viewer/posing/fixture.h"
#include "viewer/posing/gesture.h"

namespace rigcast::viewer {
namespace {

class BodyGrips : public testing::Test {
 protected:
  PosingContext context(bool fk = false) {
    PosingContext made = man.context(fk);
    made.body = found.body.get();
    made.natural = made.has_floor = true;
    return made;
  }

  PosingFixture man{test::read_file(test::source_dir() / "examples/humanoid.rig") +
                    R"(nodes { name: "thumb" parent: "left_hand" joint { ball {} } })"};
  humanoid::Recognition found = humanoid::recognise(*man.skeleton);
};

TEST_F(BodyGrips, AFingerMeansItsHandUntilItIsDrawnLarge) {
  EXPECT_EQ(grip_draggables(context()).size(), 6);
  const int thumb = man.node("thumb");
  EXPECT_EQ(node_meant(context(), camera_from({5, 0, 1}), thumb), man.node("left_hand"));
  EXPECT_EQ(node_meant(context(), camera_from({0.3, 0.4, 1.3}), thumb), thumb);
  EXPECT_EQ(node_meant(context(true), camera_from({5, 0, 1}), thumb), thumb);
}

TEST_F(BodyGrips, AHandIsPulledByItsWristAndNaturally) {
  const PosingContext now = context();
  const int hand = man.node("left_hand");
  const Eigen::Vector3d edge = now.scene.world_from_node[hand] * Eigen::Vector3d(0.05, 0, -0.1);
  Gesture gesture(now, {.handle = {Handle::Shape::kDot, edge}, .node = hand},
                  camera_from({5, 0, 1}), {400, 300});
  const v1::SolveIkRequest& problem = gesture.follow({420, 300}).problem();
  EXPECT_TRUE(problem.natural());
  EXPECT_TRUE(problem.has_floor());
  EXPECT_NEAR(problem.goals(0).pose().point().z(), 0, 1e-12);
  EXPECT_TRUE(problem.posture().empty());
}

}  // namespace
}  // namespace rigcast::viewer
