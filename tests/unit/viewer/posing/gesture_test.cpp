#include "posing/gesture.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string_view>
#include <vector>

#include "bench.h"
#include "wire/geometry.h"
#include "wire/pose.h"

namespace rigcast::viewer {
namespace {

// Its root lies below the hips, as in many game characters.
constexpr std::string_view kStickFigure = R"(
  nodes { name: "root" joint { free {} } }
  nodes { name: "hips" parent: "root" transform { translation { z: 1 } } joint { ball {} } }
  nodes { name: "foot" parent: "hips" transform { translation { z: -1 } } joint { ball {} } }
  nodes { name: "chest" parent: "hips" transform { translation { z: 0.4 } } joint { ball {} } }
  nodes { name: "head" parent: "chest" transform { translation { z: 0.4 } } }
  nodes { name: "arm" parent: "chest" transform { translation { y: 0.2 } }
          joint { revolute { limits { lower: -0.5 upper: 1 } } } }
  nodes { name: "hand" parent: "arm" transform { translation { y: 0.6 } } })";

// Pulls the middle of a node's gizmo to a point.
v1::DragRequest pull(PosingBench& bench, const char* node, const Eigen::Vector3d& to,
                     const v1::StyleChoice& style = {}) {
  const Lens lens = lens_from({6, 0, 0});
  const Puppet puppet = bench.puppet();
  const std::vector<Grip> grips = gizmo_grips(puppet, bench.node(node));
  const auto from = *lens.project(bench.posed.world_from_node[bench.node(node)].translation());
  return Gesture(puppet, grips.at(grip_at(grips, lens, from)), lens, from, style)
      .follow(*lens.project(to));
}

TEST(Gestures, AHandLeavesTheRootAndTheLegsAlone) {
  PosingBench bench(kStickFigure);
  bench.locked = {"arm"};
  const v1::SolveIkRequest problem = pull(bench, "hand", {0, 0.5, 1}).problem();
  ASSERT_EQ(problem.goals_size(), 1);
  EXPECT_TRUE(
      wire::read(problem.goals(0).pose().position(), "").isApprox(Eigen::Vector3d(0, 0.5, 1)));
  EXPECT_TRUE(problem.joint_settings().at("hips").locked());
  EXPECT_FALSE(problem.root_motion());
  EXPECT_GT(problem.joint_settings().at("chest").stiffness(), 1);
  EXPECT_TRUE(problem.posture().contains("chest"));
  EXPECT_TRUE(problem.joint_settings().at("arm").locked());
}

TEST(Gestures, AHandIsHeldWhereItWasTakenAndAFootByItsAnkle) {
  PosingBench bench(kStickFigure);
  const Lens lens = lens_from({6, 0, 0});
  const auto held_point = [&](const char* name) {
    const Puppet puppet = bench.puppet();
    const int node = bench.node(name);
    const Hit hit{node, bench.posed.world_from_node[node] * Eigen::Vector3d(0.2, 0, 0)};
    const Gesture gesture(puppet, *body_grip(puppet, lens, hit), lens, *lens.project(hit.point));
    return wire::read(gesture.goal()->pose().point(), "");
  };
  EXPECT_NEAR(held_point("hand").x(), 0.2, 1e-12);
  EXPECT_NEAR(held_point("foot").x(), 0, 1e-12);
}

TEST(Gestures, TheRootCarriesTheBodyAndKeepsItUpright) {
  PosingBench bench(kStickFigure);
  const v1::SolveIkRequest problem = pull(bench, "root", {0, 1, 0}).problem();
  EXPECT_TRUE(problem.root_motion());
  ASSERT_EQ(problem.goals_size(), 2);
  EXPECT_TRUE(problem.goals(1).pose().has_rotation());
  EXPECT_LT(problem.goals(1).priority(), problem.goals(0).priority());
}

TEST(Gestures, AStyleFreesTheTrunkButNotTheLocksAndLeavesACarriedBodyAlone) {
  PosingBench bench(kStickFigure);
  bench.locked = {"arm"};
  v1::StyleChoice style;
  style.set_name("walk");
  const v1::SolveIkRequest problem = pull(bench, "hand", {0, 0.5, 1}, style).problem();
  EXPECT_EQ(problem.style().name(), "walk");
  EXPECT_FALSE(problem.root_motion());
  EXPECT_TRUE(problem.posture().empty());
  EXPECT_EQ(problem.joint_settings().size(), 1U);
  EXPECT_TRUE(problem.joint_settings().at("arm").locked());

  EXPECT_FALSE(pull(bench, "root", {0, 1, 0}, style).problem().has_style());
  bench.pins.add_pins()->mutable_goal()->set_node("foot");
  EXPECT_TRUE(pull(bench, "root", {0, 1, 0}, style).problem().has_style());
}

TEST(Gestures, APinnedNodeTakesItsPinAlong) {
  PosingBench bench(kStickFigure);
  v1::Pin& pin = *bench.pins.add_pins();
  pin.set_name("hold");
  pin.mutable_goal()->set_node("foot");
  pin.mutable_goal()->mutable_pose()->mutable_position();
  const v1::DragRequest step = pull(bench, "foot", {0, 0.3, 0});
  EXPECT_TRUE(step.problem().goals().empty());
  ASSERT_EQ(step.pins_size(), 1);
  EXPECT_NEAR(step.pins(0).goal().pose().position().y(), 0.3, 1e-9);
}

TEST(Gestures, ARingTurnsANodeInItsPlace) {
  PosingBench bench(kStickFigure);
  const Lens lens = lens_from({0, 0, 8});
  const Puppet puppet = bench.puppet();
  const std::vector<Grip> grips = gizmo_grips(puppet, bench.node("chest"));
  const Eigen::Vector2d diagonal = kRingRadiusPt * Eigen::Vector2d(1, -1).normalized();
  const Eigen::Vector2d from = Eigen::Vector2d(400, 300) + diagonal;
  Gesture gesture(puppet, grips.at(grip_at(grips, lens, from)), lens, from);
  const v1::SolveIkRequest problem = gesture.follow({400 - diagonal.x(), from.y()}).problem();
  ASSERT_EQ(problem.goals_size(), 2);
  EXPECT_NEAR(problem.goals(0).pose().position().z(), 1.4, 1e-9);
  EXPECT_NEAR(problem.goals(1).pose().rotation().z(), std::sqrt(0.5), 1e-9);
  EXPECT_GT(problem.goals(1).priority(), problem.goals(0).priority());
}

TEST(Gestures, ARingLeavesTheMiddleOfTheGizmoToTheBody) {
  PosingBench bench(kStickFigure);
  const Lens lens = lens_from({6, 0, 0});
  const Grip ring = gizmo_grips(bench.puppet(), bench.node("root")).front();
  EXPECT_TRUE(yields_to_body(ring, lens, {420, 300}));
  EXPECT_FALSE(yields_to_body(ring, lens, {400 + kRingRadiusPt, 300}));
}

TEST(Gestures, SayWhyAGoalIsMissed) {
  PosingBench bench(kStickFigure);
  const Lens lens = lens_from({6, 0, 0});
  const Puppet puppet = bench.puppet();
  const Gesture gesture(puppet, gizmo_grips(puppet, bench.node("hand")).back(), lens, {0, 0});
  v1::DragResponse reply;
  v1::GoalResult& result = *reply.mutable_answer()->add_goals();
  result.set_outcome(v1::OUTCOME_BLOCKED_BY_LIMITS);
  reply.mutable_answer()->add_blocking_joints("arm");
  result.set_position_error(1e-4);
  EXPECT_EQ(gesture.shortfall(reply), "") << "too small to see";
  result.set_position_error(0.3);
  EXPECT_EQ(gesture.shortfall(reply), "arm is at its limit");
}

TEST(Gestures, FkTurnsOneJointWithinItsLimits) {
  PosingBench bench(kStickFigure);
  const Lens lens = lens_from({0, 0, 8});
  const Puppet puppet = bench.puppet(true);
  const std::vector<Grip> grips = gizmo_grips(puppet, bench.node("hand"));
  ASSERT_EQ(grips.size(), 1U);
  const auto on_ring = [&](double angle_rad) {
    return *lens.project({std::cos(angle_rad), 0.2 + std::sin(angle_rad), 1.4});
  };
  Gesture gesture(puppet, grips[0], lens, on_ring(0));
  EXPECT_NEAR(gesture.follow(on_ring(0.7)).joints().at("arm").value(), 0.7, 1e-9);
  EXPECT_NEAR(gesture.follow(on_ring(-0.9)).joints().at("arm").value(), -0.5, 1e-9);
  EXPECT_EQ(gesture.reading().text, "arm  -28.6\u00B0, at its limit");
  bench.locked = {"arm"};
  EXPECT_TRUE(gizmo_grips(puppet, bench.node("hand")).empty());
}

TEST(Gestures, ABallJointsRingsShowItsSwingAndTwistLimits) {
  Rig rig;
  rig.graph.nodes = {{.name = "ball",
                      .joint = Joint{.kind = JointKind::kBall,
                                     .rotation_limits = {.swing_rad = 2, .twist_rad = {-0.5, 1}}}}};
  PosingBench bench(rig);
  const Range twist = gizmo_grips(bench.puppet(true), 0).at(0).handle.travel;
  EXPECT_NEAR(twist.lower, -0.5, 0.04);
  EXPECT_NEAR(twist.upper, 1, 0.04);
  bench.pose = {0, std::sin(0.95), 0, std::cos(0.95)};
  const Range swing = gizmo_grips(bench.puppet(true), 0).at(1).handle.travel;
  EXPECT_NEAR(swing.lower, -3.9, 0.04);
  EXPECT_NEAR(swing.upper, 0.1, 0.04);
}

TEST(Gestures, FkKeepsABallJointsLimbUnderThePointerEvenInAMirror) {
  for (const double scale : {1.0, -1.0}) {
    Rig rig;
    rig.graph.nodes = {{.name = "ball",
                        .parent_from_joint = Eigen::Affine3d(Eigen::Scaling(1.0, scale, 1.0)),
                        .joint = Joint{.kind = JointKind::kBall}}};
    PosingBench bench(rig);
    const Lens lens = lens_from({0, 0, 8});
    const Puppet puppet = bench.puppet(true);
    Gesture gesture(puppet, *body_grip(puppet, lens, {0, {1, 0, 0}}), lens,
                    *lens.project({1, 0, 0}));
    wire::read_joints(*bench.skeleton, gesture.follow(*lens.project({0, 1, 0})).joints(),
                      bench.pose);
    const Eigen::Vector3d tip = bench.puppet().scene.world_from_node[0] * Eigen::Vector3d(1, 0, 0);
    EXPECT_TRUE(tip.isApprox(Eigen::Vector3d(0, 1, 0), 1e-9)) << scale;
  }
}

}  // namespace
}  // namespace rigcast::viewer
