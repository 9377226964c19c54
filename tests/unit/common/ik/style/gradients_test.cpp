#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "common/ik/core/style_term.h"
#include "common/ik/style/algebra.h"
#include "common/ik/style/learning.h"
#include "common/ik/style/minimise.h"
#include "common/ik/style/prior.h"
#include "common/model/rotation.h"
#include "tests/unit/common/ik/style/motions.h"

namespace rigcast::test {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd random_matrix(Random& random, Eigen::Index rows, Eigen::Index columns) {
  MatrixXd matrix(rows, columns);
  for (double& entry : matrix.reshaped()) entry = uniform(random, -1, 1);
  return matrix;
}

VectorXd only(double number) { return VectorXd::Constant(1, number); }

// A column for each entry of `at`.
MatrixXd differences(const std::function<VectorXd(const VectorXd&)>& function, const VectorXd& at,
                     double step = 1e-6) {
  MatrixXd slopes(function(at).size(), at.size());
  for (Eigen::Index i = 0; i < at.size(); ++i) {
    const VectorXd nudge = step * VectorXd::Unit(at.size(), i);
    slopes.col(i) = (function(at + nudge) - function(at - nudge)) / (2 * step);
  }
  return slopes;
}

void expect_slopes(const MatrixXd& claimed, const MatrixXd& measured, double share = 1e-6) {
  ASSERT_EQ(claimed.size(), measured.size());
  EXPECT_LT((claimed.reshaped() - measured.reshaped()).norm(), share * measured.norm());
}

// The term of a problem, as a function of a step from a pose and of the latent points.
struct TermAbout {
  TermAbout(const Skeleton& skeleton, const ik::Problem& problem, const Pose& pose) {
    selection.choose(skeleton, problem);
    variables.build(skeleton, problem.options, selection);
    variables.set_seed(pose);
    std::vector<double> bounds(variables.columns());
    variables.centre_on(variables.seed(), bounds, bounds);
    term.build(problem.options, variables, pose);
  }

  VectorXd cost(const VectorXd& point) {
    ik::Values moved;
    variables.advance(variables.seed(), std::span(point.data(), variables.columns()), moved);
    return only(term.evaluate(model, moved, point.tail(term.latent_columns())));
  }

  VectorXd linearise(const VectorXd& latents) {
    term.evaluate(model, variables.seed(), latents);
    term.linearise(variables.seed());
    VectorXd point = VectorXd::Zero(term.gradient().size());
    point.tail(latents.size()) = latents;
    return point;
  }

  style::Model model = style::Model::kFinal;
  ik::Selection selection;
  ik::Variables variables;
  ik::StyleTerm term;
};

TEST(StyleGradients, OfLearning) {
  Random random(1);
  for (const int dimensions : {2, 5}) {
    MatrixXd features = random_matrix(random, 7, 12);
    features.row(3).setConstant(0.4);
    features.row(4) *= 1e-3;
    const style::Learning learning(features);
    const VectorXd at = style::Learning::pack({0.7, 0.02}, random_matrix(random, dimensions, 12));
    VectorXd gradient;
    const MatrixXd measured = differences(
        [&](const VectorXd& point) { return only(learning.cost(point, gradient)); }, at);
    learning.cost(at, gradient);
    expect_slopes(gradient, measured);
    expect_slopes(gradient.head(2), measured.leftCols(2));
  }
}

TEST(StyleGradients, LearningMinimisesThePapersObjective) {
  constexpr int kPoses = 9;
  constexpr int kFeatures = 4;
  constexpr double kSignal = 2.5;
  constexpr double kFalloff = 0.8;
  constexpr double kPrecision = 20;
  Random random(2);
  MatrixXd features = 100 * random_matrix(random, kFeatures, kPoses);  // Far above the floor.
  features = (features.colwise() - features.rowwise().mean()).eval();
  const MatrixXd latents = random_matrix(random, 2, kPoses);
  MatrixXd kernel = MatrixXd::Identity(kPoses, kPoses) / kPrecision;
  kernel.array() += kSignal * (-kFalloff / 2 * style::squared_distances(latents).array()).exp();
  double log_determinant = 0;
  const MatrixXd inverse = style::inverse_of(kernel, &log_determinant);
  double expected = kFeatures * log_determinant / 2 + latents.squaredNorm() / 2 +
                    std::log(kSignal * kPrecision * kFalloff);
  for (int k = 0; k < kFeatures; ++k) {
    const double misfit = features.row(k).dot(features.row(k) * inverse);
    const double scale = std::sqrt(kPoses / misfit);
    expected += scale * scale * misfit / 2 - kPoses * std::log(scale);
  }
  VectorXd gradient;
  const VectorXd at = style::Learning::pack({kFalloff, 1 / (kSignal * kPrecision)}, latents);
  EXPECT_NEAR(style::Learning(features).cost(at, gradient), expected, 1e-5);
}

TEST(StyleGradients, TheMinimiserFollowsACurvedValley) {
  const auto rosenbrock = [](const VectorXd& p, VectorXd& gradient) {
    const double height = p[1] - p[0] * p[0];
    gradient = Eigen::Vector2d(2 * (p[0] - 1) - 400 * p[0] * height, 200 * height);
    return (1 - p[0]) * (1 - p[0]) + 100 * height * height;
  };
  VectorXd point = Eigen::Vector2d(-1.2, 1);
  style::minimise(
      rosenbrock, 100, [](int) {}, point);
  EXPECT_LT((point - Eigen::Vector2d(1, 1)).norm(), 1e-6);
}

TEST(StyleGradients, OfTheProcess) {
  Random random(3);
  const style::Process process({1.3, 0.05}, random_matrix(random, 3, 10),
                               random_matrix(random, 5, 10));
  const auto predict = [&](const VectorXd& latent) {
    style::Prediction prediction;
    process.find_variance(latent, prediction);
    process.find_mean(prediction);
    process.find_slopes(prediction);
    return prediction;
  };
  const VectorXd at = random_matrix(random, 3, 1);
  expect_slopes(predict(at).mean_slopes,
                differences([&](const VectorXd& x) { return predict(x).mean; }, at));
  expect_slopes(predict(at).variance_slope,
                differences([&](const VectorXd& x) { return only(predict(x).variance); }, at));

  const VectorXd by_mean = random_matrix(random, 5, 1);
  const auto slope = [&](const VectorXd& x) -> VectorXd {
    return predict(x).mean_slopes.transpose() * by_mean + 0.7 * predict(x).variance_slope;
  };
  expect_slopes(process.curvature(predict(at), by_mean, 0.7), differences(slope, at));
}

TEST(StyleGradients, OfRotationsOfAnyLengthAndOfTilts) {
  Random random(4);
  for (const auto kind : {style::Coordinate::Kind::kRotation, style::Coordinate::Kind::kTilt}) {
    for (const double angle_rad : {0.0, 1e-4, 0.5, 3.0, 4.5, 8.0}) {
      SCOPED_TRACE(angle_rad);
      const style::Coordinate coordinate{.kind = kind,
                                         .centre = random_rotation(random),
                                         .up_in_parent = random_direction(random)};
      const Eigen::Vector3d turn_rad = angle_rad * random_direction(random);
      const Eigen::Quaterniond rotation = coordinate.centre * rotation_from_vector(turn_rad);
      const auto measure = [&](const VectorXd& step_rad) {
        const Eigen::Quaterniond turned = rotation * rotation_from_vector(step_rad);
        VectorXd features = turn_rad.head(coordinate.features());
        style::measure_features({&coordinate, 1}, {turned.coeffs().data(), 4}, features);
        return features;
      };
      const VectorXd still = VectorXd::Zero(3);
      const MatrixXd claimed =
          style::turn_derivative(coordinate, {rotation.coeffs().data(), 4}, measure(still));
      expect_slopes(claimed.topRows(coordinate.features()), differences(measure, still));
    }
  }
}

TEST(StyleGradients, OfPosingOnRigsOfEveryJointWithBlendsPosturesAndStiffness) {
  for (int number = 0; number < 40; ++number) {
    SCOPED_TRACE(number);
    Random random(number);
    const Skeleton skeleton = compile(random_rig(random, {.length = uniform(random, 0.1, 10)}));
    const Pose pose = random_pose(random, skeleton);
    ik::Problem problem{.options = {.root_motion = true}};
    for (int i = 0; i <= number % 2; ++i) {
      const style::TrainingOptions quick{.latent_dimensions = 2 + i, .iterations = 6};
      problem.options.styles.push_back(
          {learn(skeleton, random_motion(random, skeleton), quick), 1.0 + 2 * i});
    }
    const std::span<const int> joints = problem.options.styles[0].prior->joints();
    problem.options.joints = {{.joint = joints.front(), .stiffness = 9},
                              {.joint = joints.back(), .locked = number % 3 == 0}};
    if (number % 4 == 0) problem.options.posture = {{joints.front()}, skeleton.rest_pose};

    TermAbout about(skeleton, problem, pose);
    if (number % 5 == 0) about.model = style::Model::kSmoothed;
    const int latents = about.term.latent_columns();
    const VectorXd at = about.linearise(0.5 * random_matrix(random, latents, 1));
    const MatrixXd measured = differences([&](const VectorXd& p) { return about.cost(p); }, at);
    expect_slopes(about.term.gradient(), measured);
    expect_slopes(about.term.gradient().tail(latents), measured.rightCols(latents), 1e-5);
  }
}

// Gauss-Newton's Hessian is the true one where the pose is the mean. The latent block keeps only
// what curves upward, and so is never below the true one.
TEST(StyleGradients, ThePosingHessianIsExactAtTheMean) {
  const Skeleton body = compile(torso());
  Random random(5);
  const PriorPointer prior = learn(body, random_motion(random, body), {.latent_dimensions = 3});
  const VectorXd latent = prior->latents().col(2) + 0.1 * random_matrix(random, 3, 1);
  Pose pose = body.rest_pose;
  prior->place_mean(latent, pose);
  const ik::Problem problem{.options = {.root_motion = true, .styles = {{prior}}}};
  TermAbout about(body, problem, pose);
  const VectorXd at = about.linearise(latent);
  const auto slope = [&](const VectorXd& point) -> VectorXd {
    return differences([&](const VectorXd& p) { return about.cost(p); }, point, 1e-4).transpose();
  };
  const MatrixXd measured = differences(slope, at, 1e-4);
  const MatrixXd claimed = about.term.hessian().selfadjointView<Eigen::Lower>();
  const int columns = about.variables.columns();
  expect_slopes(claimed.leftCols(columns), measured.leftCols(columns), 1e-5);
  const MatrixXd surplus = (claimed - measured).bottomRightCorner(3, 3);
  EXPECT_GT(style::spectrum_of(surplus).values.minCoeff(),
            -1e-5 * measured.bottomRightCorner(3, 3).norm());
}

}  // namespace
}  // namespace rigcast::test
