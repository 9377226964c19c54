#include <algorithm>
#include <cmath>
#include <string_view>

#include "common/base/error.h"
#include "common/ik/style/algebra.h"
#include "common/ik/style/examples.h"
#include "common/ik/style/learning.h"
#include "common/ik/style/minimise.h"
#include "common/ik/style/style.h"

namespace rigcast::style {
namespace {

constexpr int kDefaultLatentDimensions = 6;
constexpr int kDefaultActivePoses = 120;
constexpr int kDefaultIterations = 100;
// The active set is chosen anew before each round.
constexpr int kRounds = 2;
constexpr Kernel kFirstKernel = {.falloff = 1, .noise = 0.05};
constexpr int kPlacingSteps = 4;
// Given only a few poses, the cost's own ln(g b) may outweigh them, and its minimum then takes them
// for noise about their mean. Such a fit is set aside.
constexpr int kFewPoses = 16;
constexpr double kMostNoise = 0.2;

int option_or(int given, int fallback, int least, int most, std::string_view what) {
  if (given == 0) return fallback;
  if (given < least || given > most) {
    refuse("{} is {}; it must be from {} to {}", what, given, least, most);
  }
  return given;
}

// The principal components, scaled alike to a mean square length of 1.
Eigen::MatrixXd principal_latents(const Eigen::MatrixXd& features, int dimensions) {
  const Eigen::MatrixXd centred = features.colwise() - features.rowwise().mean();
  const Eigen::Index found = std::min<Eigen::Index>(dimensions, features.rows());
  const Eigen::MatrixXd axes = spectrum_of(centred * centred.transpose()).vectors.leftCols(found);
  Eigen::MatrixXd latents = Eigen::MatrixXd::Zero(dimensions, features.cols());
  latents.topRows(found) = axes.transpose() * centred;
  return latents * (std::sqrt(static_cast<double>(features.cols())) / latents.norm());
}

// The examples with their latent points, the active ones first.
struct Embedding {
  Eigen::MatrixXd features;
  Eigen::MatrixXd latents;
  Kernel kernel = kFirstKernel;
  int active = 0;

  [[nodiscard]] Process process() const {
    return {kernel, latents.leftCols(active), features.leftCols(active)};
  }
};

// Takes, again and again, the example of which those already taken leave the greatest variance.
// That is a pivoted Cholesky factorisation of K, cut short.
void choose_active_set(Embedding& embedding) {
  const Eigen::Index count = embedding.latents.cols();
  Eigen::MatrixXd left = embedding.kernel.among(embedding.latents);
  for (Eigen::Index taken = 0; taken < embedding.active; ++taken) {
    Eigen::Index next = 0;
    left.diagonal().tail(count - taken).maxCoeff(&next);
    next += taken;
    left.col(taken).swap(left.col(next));
    left.row(taken).swap(left.row(next));
    embedding.latents.col(taken).swap(embedding.latents.col(next));
    embedding.features.col(taken).swap(embedding.features.col(next));
    const Eigen::Index rest = count - taken - 1;
    const Eigen::VectorXd factor =
        left.col(taken).tail(rest) / std::sqrt(left(taken, taken) + embedding.kernel.noise);
    left.bottomRightCorner(rest, rest).noalias() -= factor * factor.transpose();
  }
}

// Puts each of the other examples where the process best reproduces it, by Gauss-Newton steps from
// the active one that is most like it.
void place_inactive(Embedding& embedding, const std::function<void()>& poll) {
  const Process process = embedding.process();
  const Eigen::MatrixXd active = embedding.features.leftCols(embedding.active);
  const Eigen::VectorXd scales = best_scales(process, active);
  Prediction prediction;
  for (Eigen::Index index = embedding.active; index < embedding.latents.cols(); ++index) {
    poll();
    const Eigen::VectorXd wanted = embedding.features.col(index);
    Eigen::Index nearest = 0;
    (scales.asDiagonal() * (active.colwise() - wanted)).colwise().squaredNorm().minCoeff(&nearest);
    Eigen::VectorXd latent = embedding.latents.col(nearest);
    double least = kUnbounded;
    for (int step = 0; step < kPlacingSteps; ++step) {
      process.find_variance(latent, prediction);
      process.find_mean(prediction);
      const Eigen::VectorXd miss = scales.cwiseProduct(wanted - prediction.mean);
      if (!(miss.squaredNorm() < least)) break;
      least = miss.squaredNorm();
      embedding.latents.col(index) = latent;
      process.find_slopes(prediction);
      const Eigen::MatrixXd slopes = scales.asDiagonal() * prediction.mean_slopes;
      Eigen::MatrixXd normal = slopes.transpose() * slopes;
      normal.diagonal().array() += embedding.kernel.falloff * (1 + least);
      const Eigen::VectorXd pull = slopes.transpose() * miss;
      latent += inverse_of(normal) * pull;
    }
  }
}

void fit_active(Embedding& embedding, int iterations, const std::function<void(int)>& before_step) {
  const Learning learning(embedding.features.leftCols(embedding.active));
  Eigen::VectorXd parameters =
      Learning::pack(embedding.kernel, embedding.latents.leftCols(embedding.active));
  minimise([&](const auto& point, auto& gradient) { return learning.cost(point, gradient); },
           iterations, before_step, parameters);
  embedding.kernel = Learning::kernel_in(parameters);
  embedding.latents.leftCols(embedding.active) = learning.latents_in(parameters);
}

// In place of a fit: a kernel that passes through the poses, and is about as wide as the gaps
// between them. A narrower one makes a drag cling to each pose and then jump to the next.
Kernel interpolating_kernel(const Eigen::MatrixXd& latents) {
  constexpr double kNoise = 1e-3;
  constexpr double kLeastSquaredGap = 1e-2;
  Eigen::MatrixXd squared_gaps = squared_distances(latents);
  squared_gaps.diagonal().setConstant(kUnbounded);
  const double mean_squared_gap = squared_gaps.colwise().minCoeff().mean();
  return {.falloff = 0.5 / std::max(mean_squared_gap, kLeastSquaredGap), .noise = kNoise};
}

std::vector<double> numbers_of(const Eigen::MatrixXd& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

}  // namespace

Style train(const Skeleton& skeleton, const std::vector<Sequence>& sequences,
            const TrainingOptions& options, const Progress& progress) {
  const int dimensions = option_or(options.latent_dimensions, kDefaultLatentDimensions, 2,
                                   kMaxLatentDimensions, "latent_dimensions");
  const int active = option_or(options.active_poses, kDefaultActivePoses, kMinPoses,
                               kMaxActivePoses, "active_poses");
  const int iterations =
      option_or(options.iterations, kDefaultIterations, 1, kMaxTrainingIterations, "iterations");
  double share = 0;
  const std::function<void()> poll = [&] {
    if (progress && !progress(share)) fail(ErrorCode::kCancelled, "the training was cancelled");
  };

  Examples examples = gather_examples(skeleton, sequences, poll);
  Embedding embedding{examples.features, principal_latents(examples.features, dimensions)};
  embedding.active = std::min(active, static_cast<int>(examples.features.cols()));
  for (int round = 0; round < kRounds; ++round) {
    const int first = iterations * round / kRounds;
    choose_active_set(embedding);
    fit_active(embedding, iterations * (round + 1) / kRounds - first, [&](int iteration) {
      share = static_cast<double>(first + iteration) / iterations;
      poll();
    });
    place_inactive(embedding, poll);
  }
  if (embedding.active < kFewPoses && embedding.kernel.noise > kMostNoise) {
    embedding.latents = principal_latents(embedding.features, dimensions);
    embedding.kernel = kFirstKernel;
    choose_active_set(embedding);
    embedding.kernel = interpolating_kernel(embedding.latents.leftCols(embedding.active));
    place_inactive(embedding, poll);
  }

  Style style{.joints = std::move(examples.joints),
              .latent_dimensions = dimensions,
              .active_examples = embedding.active,
              .examples = numbers_of(embedding.features),
              .latents = numbers_of(embedding.latents),
              .scales = numbers_of(
                  best_scales(embedding.process(), embedding.features.leftCols(embedding.active))),
              .falloff = embedding.kernel.falloff,
              .precision = 1 / embedding.kernel.noise};
  for (const Sequence& sequence : sequences) style.trained_poses += std::ssize(sequence);
  share = 1;
  poll();
  return style;
}

}  // namespace rigcast::style
