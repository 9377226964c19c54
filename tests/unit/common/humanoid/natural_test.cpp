#include "common/ik/anatomy.h"
#include "common/ik/natural/anatomy_term.h"
#include "common/kinematics/pose.h"
#include "common/kinematics/travel.h"
#include "common/model/rotation.h"
#include "tests/unit/common/humanoid/people.h"

namespace rigcast::test {
namespace {

using Eigen::Vector3d;

Pose solved(const Person& person, const ik::Problem& problem,
            ik::Outcome outcome = ik::Outcome::kReached) {
  const ik::Answer answer = ik::solve(person.skeleton, problem, person.skeleton.rest_pose);
  EXPECT_EQ(answer.outcome, outcome);
  return answer.pose;
}

double largest_turn_rad(const Skeleton& skeleton, const Pose& from, const Pose& to) {
  double largest = 0;
  for (const SkeletonJoint& joint : skeleton.joints)
    largest = std::max(largest, travel_between(joint, from, to).turn_rad);
  return largest;
}

// An objective at a random pose, and steps from there.
struct Linearised {
  Linearised(const Person& person, ik::Problem given, Random& random)
      : problem(std::move(given)), pose(person.skeleton.rest_pose) {
    blend_pose(person.skeleton, person.skeleton.rest_pose, random_pose(random, person.skeleton),
               0.15, pose);
    selection.choose(person.skeleton, problem);
    objective.build(person.skeleton, problem, selection, pose);
    objective.variables().set_seed(pose);
    values = objective.variables().seed();
    objective.start_over();
  }

  void centre() {
    objective.evaluate(values, static_cast<int>(objective.blocks().size()));
    objective.linearise(values);
  }

  ik::Values after(const Eigen::VectorXd& step) {
    ik::Values moved;
    objective.variables().advance(values, {step.data(), step.data() + step.size()}, moved);
    return moved;
  }

  ik::Problem problem;
  Pose pose;
  ik::Selection selection;
  ik::Objective objective;
  ik::Values values;
};

TEST(Natural, ARangesVelocitiesMatchFiniteDifferences) {
  Random random(1);
  for (int number = 0; number < 100; ++number) {
    ik::JointRange range{.neutral = random_rotation(random),
                         .axes = random_rotation(random).toRotationMatrix(),
                         .twists_first = number % 2 == 0};
    if (number % 3 == 0) range.axes.col(1) *= -1;
    const Vector3d angles_rad = uniform(random, 0, 2.5) * random_direction(random);
    const Eigen::Quaterniond rotation = range.rotation_at(angles_rad);
    EXPECT_LT((range.angles_of(rotation) - angles_rad).norm(), 1e-9);
    for (int i = 0; i < 3; ++i) {
      const Vector3d turn = rotation_vector(
          rotation.conjugate() * range.rotation_at(angles_rad + 1e-7 * Vector3d::Unit(i)));
      EXPECT_LT((turn / 1e-7 - range.velocities_at(angles_rad).col(i)).norm(), 1e-5);
    }
  }
}

TEST(Natural, TheCostsGradientMatchesFiniteDifferences) {
  Random random(2);
  for (const bool is_robot : {false, true}) {
    const Person person(
        {.axes_seed = 3, .unit = 100, .has_extras = !is_robot, .is_robot = is_robot});
    Linearised at(
        person,
        person.natural({person.goal("l_hand", {0, 0, 1}), person.goal("r_foot", {0, 0, 0}),
                        person.goal("hips", {0, 0, 1})}),
        random);
    ik::AnatomyTerm term;
    term.build(at.objective, person.skeleton.rest_pose, true);
    at.centre();
    const double cost = term.evaluate(at.values);
    Eigen::VectorXd gradient;
    Eigen::MatrixXd hessian;
    term.linearise(at.values, gradient, hessian);
    for (int column = 0; column < gradient.size(); ++column) {
      const double step = at.objective.upper()[column] > 1e-6 ? 1e-7 : -1e-7;
      const double slope =
          (term.evaluate(at.after(step * Eigen::VectorXd::Unit(gradient.size(), column))) - cost) /
          step;
      EXPECT_NEAR(gradient[column], slope, 1e-3 * (1 + std::abs(slope))) << column;
    }
  }
}

TEST(Natural, TheCurvatureOfALimbMatchesFiniteDifferences) {
  Random random(3);
  for (const bool is_robot : {false, true}) {
    const Person person({.axes_seed = 4, .has_extras = false, .is_robot = is_robot});
    Linearised at(person, {{person.goal("l_hand", {0.3, 0, 1})}, {.root_motion = true}}, random);
    at.centre();
    const int columns = at.objective.variables().columns();
    const Vector3d force = random_direction(random);
    Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(columns, columns);
    at.objective.add_curvature(force, hessian);
    const auto work = [&](const Eigen::VectorXd& step) {
      at.objective.evaluate(at.after(step), 1);
      return force.dot(at.objective.blocks()[0].residual);
    };
    for (int trial = 0; trial < 20; ++trial) {
      const Eigen::VectorXd way =
          Eigen::VectorXd::NullaryExpr(columns, [&] { return uniform(random, -1, 1); });
      const double bend = (work(1e-4 * way) + work(-1e-4 * way) - 2 * work(0 * way)) / 1e-8;
      EXPECT_NEAR(way.dot(hessian.selfadjointView<Eigen::Lower>() * way), bend,
                  1e-4 * (1 + std::abs(bend)));
    }
  }
}

TEST(Natural, ElbowsAndKneesAreHingesThatBendTheRightWay) {
  const Person person;
  Random random(4);
  for (int number = 0; number < 40; ++number) {
    SCOPED_TRACE(number);
    const Vector3d hand = Vector3d(0.3, 0.25, 1.3) + 0.2 * random_direction(random);
    const Vector3d foot = Vector3d(0.1, -0.15, 0.35) + 0.15 * random_direction(random);
    const Pose pose =
        solved(person, person.natural({person.goal("l_hand", hand), person.goal("r_foot", foot)}));
    const auto turn_of = [&](const char* name) {
      return rotation_vector(Eigen::Quaterniond(
          &pose[person.skeleton.joints[person.skeleton.nodes[person.node(name)].joint].offset]));
    };
    EXPECT_LT(turn_of("l_forearm").head<2>().norm(), 1e-9);
    EXPECT_LE(turn_of("l_forearm").z(), 1e-9);
    EXPECT_LT(std::hypot(turn_of("r_shin").x(), turn_of("r_shin").z()), 1e-9);
    EXPECT_GT(turn_of("r_shin").y(), 0.1);
    EXPECT_EQ(person.turn_deg("l_twist", pose), 0);
    EXPECT_LT(person.turn_deg("l_clavicle", pose), 20);
    EXPECT_LT(person.at("l_forearm", pose).z(), person.at("l_upperarm", pose).z());
  }
}

TEST(Natural, ThePoseDoesNotDependOnHowTheRigIsBuilt) {
  const Person plain;
  const Person other({.axes_seed = 5, .unit = 100, .is_y_up = true, .arms_down_rad = 0.7});
  const auto pose_of = [](const Person& person) {
    return solved(person, person.natural({person.goal("r_hand", {0.45, 0.1, 1.6}),
                                          person.goal("l_foot", {0.3, 0.2, 0.4})}));
  };
  const Pose ours = pose_of(plain);
  const Pose theirs = pose_of(other);
  for (const char* name : {"r_forearm", "r_index3", "l_hand", "crown", "l_shin", "l_toe"}) {
    EXPECT_LT((plain.at(name, ours) - other.at(name, theirs)).norm(), 5e-3) << name;
  }
}

TEST(Natural, AFarReachBendsTheSpineEvenlyAndRelaxesTheOtherArm) {
  const Person person({.spine_bones = 4});
  const Pose pose = solved(person, person.natural({person.goal("l_hand", {3, 0.2, 0.6})}),
                           ik::Outcome::kOutOfReach);
  for (const char* name : {"spine1", "spine2", "spine3", "spine4"}) {
    EXPECT_NEAR(person.turn_deg(name, pose), person.turn_deg("spine2", pose), 8) << name;
  }
  EXPECT_THAT(person.turn_deg("spine2", pose),
              ::testing::AllOf(::testing::Gt(10), ::testing::Lt(28)));
  EXPECT_GT(person.direction("l_upperarm", "l_hand", pose).x(), 0.9);
  EXPECT_GT(person.turn_deg("r_upperarm", pose), 50);
}

TEST(Natural, ALowerPriorityNeverWorsensAHigherOne) {
  const Person person;
  for (const Vector3d& first : {Vector3d(0.5, 0.3, 1.4), Vector3d(2, 1, 1.4)}) {
    const auto error_with = [&](std::vector<ik::Goal> goals) {
      goals.insert(goals.begin(), person.goal("l_hand", first));
      return ik::solve(person.skeleton, person.natural(goals), person.skeleton.rest_pose)
          .goals[0]
          .position_error;
    };
    EXPECT_LT(error_with({person.goal("r_hand", {-2, -1, 1}, 1)}), error_with({}) + 1e-4);
  }
}

TEST(Natural, KeepsLocksPosturesAndPoles) {
  const Person person;
  ik::Problem problem = person.natural({person.goal("l_hand", {0.35, 0.25, 1.4}),
                                        {person.node("l_forearm"), ik::PoleGoal{{0.1, 2, 1.45}}}});
  const auto joint_of = [&](const char* name) {
    return person.skeleton.nodes[person.node(name)].joint;
  };
  problem.options.joints = {{joint_of("spine2"), true}};
  problem.options.posture = {{joint_of("head")}, person.skeleton.rest_pose};
  person.turn("head", {0, 0, 20}, problem.options.posture.pose);
  const Pose pose = solved(person, problem);
  EXPECT_EQ(person.turn_deg("spine2", pose), 0);
  EXPECT_NEAR(person.turn_deg("head", pose), 20, 0.5);
  EXPECT_GT(person.at("l_forearm", pose).y(), 0.35);
}

TEST(Natural, ADragIsSmoothAndComesBack) {
  for (const bool is_robot : {false, true}) {
    const Person person({.has_extras = !is_robot, .is_robot = is_robot});
    const Pose& home = person.skeleton.rest_pose;
    const Vector3d start = person.at("l_hand", home);
    ik::Problem problem = person.natural({person.goal("l_hand", start)}, ik::Search::kLocal);
    ik::Workspace workspace;
    ik::Continuity continuity;
    ik::Answer answer{.pose = home};
    for (int step = 0; step <= 620; ++step) {
      const double share = std::sin(std::numbers::pi * std::min(step, 600) / 600);
      problem.goals[0] = person.goal("l_hand", start + share * Vector3d(1.1, -0.8, -0.3));
      const Pose before = answer.pose;
      ik::solve_step(person.skeleton, problem, before, continuity, workspace, answer);
      ASSERT_LT(largest_turn_rad(person.skeleton, before, answer.pose), step == 0 ? 1e-9 : 0.3)
          << step;
      if (step == 60) {
        EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
      }
    }
    EXPECT_LT(largest_turn_rad(person.skeleton, home, answer.pose), 0.02);
  }
}

TEST(Natural, StraightLegsCrouchOverPinnedFeet) {
  const Person person;
  const Pose& rest = person.skeleton.rest_pose;
  const Pose pose =
      solved(person, person.natural({person.hold("l_foot", rest), person.hold("r_foot", rest),
                                     person.goal("hips", {0, 0, 0.8}, 1)},
                                    ik::Search::kLocal));
  EXPECT_GT(person.at("l_shin", pose).x(), 0.2);
  EXPECT_NEAR(person.at("l_shin", pose).y(), 0.09, 0.03);
}

TEST(Natural, ACrouchThatTheAnklesStopStaysUpright) {
  const Person person;
  const Pose& rest = person.skeleton.rest_pose;
  for (const ik::Search search : {ik::Search::kLocal, ik::Search::kNearest}) {
    const ik::Answer answer =
        ik::solve(person.skeleton,
                  person.natural({person.hold("l_foot", rest), person.hold("r_foot", rest),
                                  person.goal("hips", {0, 0, 0.45}, 1)},
                                 search),
                  rest);
    EXPECT_NE(answer.outcome, ik::Outcome::kReached);
    EXPECT_LT(person.at("hips", answer.pose).z(), 0.6);
    EXPECT_GT(person.direction("hips", "head", answer.pose).z(), 0.97);
  }
}

TEST(Natural, AFootDoesNotRollOverToGetItsAnkleToTheFloor) {
  const Person person;
  ik::Problem problem = person.natural({person.goal("l_foot", {0.1, 0.09, 0.01})});
  problem.options.floor_height = 0;
  problem.options.root_motion = true;
  const Pose pose = solved(person, problem, ik::Outcome::kCollision);
  EXPECT_LT(person.turn_deg("l_foot", pose), 20);
}

TEST(Natural, AFloorStopsTheFeetAndTakesTheBlame) {
  const Person person;
  for (const bool is_natural : {true, false}) {
    ik::Problem problem = person.natural({person.hold("hips", person.skeleton.rest_pose),
                                          person.goal("l_foot", {0.2, 0.1, 0.15}, 1)});
    problem.options.natural = is_natural;
    solved(person, problem);
    problem.options.floor_height = 0.2;
    const Pose pose = solved(person, problem, ik::Outcome::kCollision);
    for (const char* name : {"l_foot", "l_toe", "r_foot", "r_toe"})
      EXPECT_GT(person.at(name, pose).z(), 0.2 - 0.02) << name;
    EXPECT_LT(person.at("l_foot", pose).z(), 0.29);
  }
}

TEST(Natural, ARobotKeepsItsLimitsAndBendsItsKneesForward) {
  const Person robot({.has_extras = false, .is_robot = true});
  const Pose pose = solved(robot, robot.natural({robot.goal("l_foot", {0, 0.09, 0.09}),
                                                 robot.goal("r_hand", {0.3, -0.2, 1.3})}));
  EXPECT_GT(robot.at("l_shin", pose).x(), 0.02);
  for (const SkeletonJoint& joint : robot.skeleton.joints)
    EXPECT_TRUE(within_limits(joint, pose)) << joint.name;
}

}  // namespace
}  // namespace rigcast::test
