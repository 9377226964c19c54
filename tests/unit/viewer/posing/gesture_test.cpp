#include "viewer/posing/gesture.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string_view>
#include <vector>

#include "common/wire/geometry.h"
#include "common/wire/pose.h"
#include "tests/unit/viewer/posing/fixture.h"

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
v1::DragRequest pull(PosingFixture& fixture, const char* node, const Eigen::Vector3d& to,
                     const v1::StyleChoice& style = {}) {
  const ViewportCamera camera = camera_from({6, 0, 0});
  const PosingContext context = fixture.context();
  const std::vector<Draggable> draggables = gizmo_draggables(context, fixture.node(node));
  const auto from =
      *camera.project(fixture.posed.world_from_node[fixture.node(node)].translation());
  return Gesture(context, draggables.at(draggable_at(draggables, camera, from)), camera, from,
                 style)
      .follow(*camera.project(to));
}

TEST(Gestures, AHandLeavesTheRootAndTheLegsAlone) {
  PosingFixture fixture(kStickFigure);
  fixture.locked = {"arm"};
  const v1::SolveIkRequest problem = pull(fixture, "hand", {0, 0.5, 1}).problem();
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
  PosingFixture fixture(kStickFigure);
  const ViewportCamera camera = camera_from({6, 0, 0});
  const auto held_point = [&](const char* name) {
    const PosingContext context = fixture.context();
    const int node = fixture.node(name);
    const Hit hit{node, fixture.posed.world_from_node[node] * Eigen::Vector3d(0.2, 0, 0)};
    const Gesture gesture(context, *body_draggable(context, camera, hit), camera,
                          *camera.project(hit.point));
    return wire::read(gesture.goal()->pose().point(), "");
  };
  EXPECT_NEAR(held_point("hand").x(), 0.2, 1e-12);
  EXPECT_NEAR(held_point("foot").x(), 0, 1e-12);
}

TEST(Gestures, TheRootCarriesTheBodyAndKeepsItUpright) {
  PosingFixture fixture(kStickFigure);
  const v1::SolveIkRequest problem = pull(fixture, "root", {0, 1, 0}).problem();
  EXPECT_TRUE(problem.root_motion());
  ASSERT_EQ(problem.goals_size(), 2);
  EXPECT_TRUE(problem.goals(1).pose().has_rotation());
  EXPECT_LT(problem.goals(1).priority(), problem.goals(0).priority());
}

TEST(Gestures, AStyleFreesTheTrunkButNotTheLocksAndLeavesACarriedBodyAlone) {
  PosingFixture fixture(kStickFigure);
  fixture.locked = {"arm"};
  v1::StyleChoice style;
  style.set_name("walk");
  const v1::SolveIkRequest problem = pull(fixture, "hand", {0, 0.5, 1}, style).problem();
  EXPECT_EQ(problem.style().name(), "walk");
  EXPECT_FALSE(problem.root_motion());
  EXPECT_TRUE(problem.posture().empty());
  EXPECT_EQ(problem.joint_settings().size(), 1U);
  EXPECT_TRUE(problem.joint_settings().at("arm").locked());

  EXPECT_FALSE(pull(fixture, "root", {0, 1, 0}, style).problem().has_style());
  fixture.pins.add_pins()->mutable_goal()->set_node("foot");
  EXPECT_TRUE(pull(fixture, "root", {0, 1, 0}, style).problem().has_style());
}

TEST(Gestures, APinnedNodeTakesItsPinAlong) {
  PosingFixture fixture(kStickFigure);
  v1::Pin& pin = *fixture.pins.add_pins();
  pin.set_name("hold");
  pin.mutable_goal()->set_node("foot");
  pin.mutable_goal()->mutable_pose()->mutable_position();
  const v1::DragRequest step = pull(fixture, "foot", {0, 0.3, 0});
  EXPECT_TRUE(step.problem().goals().empty());
  ASSERT_EQ(step.pins_size(), 1);
  EXPECT_NEAR(step.pins(0).goal().pose().position().y(), 0.3, 1e-9);
}

TEST(Gestures, ARingTurnsANodeInItsPlace) {
  PosingFixture fixture(kStickFigure);
  const ViewportCamera camera = camera_from({0, 0, 8});
  const PosingContext context = fixture.context();
  const std::vector<Draggable> draggables = gizmo_draggables(context, fixture.node("chest"));
  const Eigen::Vector2d diagonal = kRingRadiusPt * Eigen::Vector2d(1, -1).normalized();
  const Eigen::Vector2d from = Eigen::Vector2d(400, 300) + diagonal;
  Gesture gesture(context, draggables.at(draggable_at(draggables, camera, from)), camera, from);
  const v1::SolveIkRequest problem = gesture.follow({400 - diagonal.x(), from.y()}).problem();
  ASSERT_EQ(problem.goals_size(), 2);
  EXPECT_NEAR(problem.goals(0).pose().position().z(), 1.4, 1e-9);
  EXPECT_NEAR(problem.goals(1).pose().rotation().z(), std::sqrt(0.5), 1e-9);
  EXPECT_GT(problem.goals(1).priority(), problem.goals(0).priority());
}

TEST(Gestures, ARingLeavesTheMiddleOfTheGizmoToTheBody) {
  PosingFixture fixture(kStickFigure);
  const ViewportCamera camera = camera_from({6, 0, 0});
  const Draggable ring = gizmo_draggables(fixture.context(), fixture.node("root")).front();
  EXPECT_TRUE(yields_to_body(ring, camera, {420, 300}));
  EXPECT_FALSE(yields_to_body(ring, camera, {400 + kRingRadiusPt, 300}));
}

TEST(Gestures, SayWhyAGoalIsMissed) {
  PosingFixture fixture(kStickFigure);
  const ViewportCamera camera = camera_from({6, 0, 0});
  const PosingContext context = fixture.context();
  const Gesture gesture(context, gizmo_draggables(context, fixture.node("hand")).back(), camera,
                        {0, 0});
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
  PosingFixture fixture(kStickFigure);
  const ViewportCamera camera = camera_from({0, 0, 8});
  const PosingContext context = fixture.context(true);
  const std::vector<Draggable> draggables = gizmo_draggables(context, fixture.node("hand"));
  ASSERT_EQ(draggables.size(), 1U);
  const auto on_ring = [&](double angle_rad) {
    return *camera.project({std::cos(angle_rad), 0.2 + std::sin(angle_rad), 1.4});
  };
  Gesture gesture(context, draggables[0], camera, on_ring(0));
  EXPECT_NEAR(gesture.follow(on_ring(0.7)).joints().at("arm").value(), 0.7, 1e-9);
  EXPECT_NEAR(gesture.follow(on_ring(-0.9)).joints().at("arm").value(), -0.5, 1e-9);
  EXPECT_EQ(gesture.readout().text, "arm  -28.6\u00B0, at its limit");
  fixture.locked = {"arm"};
  EXPECT_TRUE(gizmo_draggables(context, fixture.node("hand")).empty());
}

TEST(Gestures, ABallJointsRingsShowItsSwingAndTwistLimits) {
  Rig rig;
  rig.graph.nodes = {{.name = "ball",
                      .joint = Joint{.kind = JointKind::kBall,
                                     .rotation_limits = {.swing_rad = 2, .twist_rad = {-0.5, 1}}}}};
  PosingFixture fixture(rig);
  const Range twist = gizmo_draggables(fixture.context(true), 0).at(0).handle.travel;
  EXPECT_NEAR(twist.lower, -0.5, 0.04);
  EXPECT_NEAR(twist.upper, 1, 0.04);
  fixture.pose = {0, std::sin(0.95), 0, std::cos(0.95)};
  const Range swing = gizmo_draggables(fixture.context(true), 0).at(1).handle.travel;
  EXPECT_NEAR(swing.lower, -3.9, 0.04);
  EXPECT_NEAR(swing.upper, 0.1, 0.04);
}

TEST(Gestures, FkKeepsABallJointsLimbUnderThePointerEvenInAMirror) {
  for (const double scale : {1.0, -1.0}) {
    Rig rig;
    rig.graph.nodes = {{.name = "ball",
                        .parent_from_joint = Eigen::Affine3d(Eigen::Scaling(1.0, scale, 1.0)),
                        .joint = Joint{.kind = JointKind::kBall}}};
    PosingFixture fixture(rig);
    const ViewportCamera camera = camera_from({0, 0, 8});
    const PosingContext context = fixture.context(true);
    Gesture gesture(context, *body_draggable(context, camera, {0, {1, 0, 0}}), camera,
                    *camera.project({1, 0, 0}));
    wire::read_joints(*fixture.skeleton, gesture.follow(*camera.project({0, 1, 0})).joints(),
                      fixture.pose);
    const Eigen::Vector3d tip =
        fixture.context().scene.world_from_node[0] * Eigen::Vector3d(1, 0, 0);
    EXPECT_TRUE(tip.isApprox(Eigen::Vector3d(0, 1, 0), 1e-9)) << scale;
  }
}

}  // namespace
}  // namespace rigcast::viewer
