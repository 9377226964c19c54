#pragma once

#include <Eigen/Core>
#include <memory>
#include <span>
#include <vector>

#include "common/ik/style/features.h"
#include "common/ik/style/process.h"
#include "common/ik/style/style.h"

namespace rigcast::style {

// The smoothed model has fewer local minima, and a search begins on it.
enum class Model { kSmoothed, kFinal };

// How well one pose and one latent point suit a prior. Reusing one spares its allocations.
struct Fit {
  double cost = 0;
  Model model = Model::kFinal;
  Eigen::VectorXd latent;
  Eigen::VectorXd shift;  // Added to f(x), unless it is empty.
  Eigen::VectorXd features;
  Eigen::VectorXd miss;  // r = y - f(x)
  Eigen::VectorXd by_features;
  Prediction prediction;

  // The gradient by the features is above. The Hessian is Gauss-Newton's, so never indefinite; its
  // block for the features is Prior::precision() / s2(x).
  Eigen::VectorXd by_latent;
  Eigen::MatrixXd by_features_and_latent;
  Eigen::MatrixXd by_latent_twice;
};

// The cost of a pose with the features y at the latent point x, for r = y - f(x), is
//   r' P r / (2 s2(x)) + n/2 ln s2(x) + 1/2 |x|^2
// The paper has W^2 for P and the number of features for n; see docs/contributing/algorithms.md.
class Prior {
 public:
  Prior(const Skeleton& skeleton, const Style& style);

  [[nodiscard]] bool is_for(const Skeleton& skeleton) const {
    return !rig_.owner_before(skeleton.rig) && !skeleton.rig.owner_before(rig_);
  }
  [[nodiscard]] std::span<const int> joints() const { return joints_; }
  [[nodiscard]] std::span<const Coordinate> coordinates() const { return coordinates_; }
  [[nodiscard]] int latent_dimensions() const { return static_cast<int>(latents_.rows()); }
  // A column for each example, the active ones first.
  [[nodiscard]] const Eigen::MatrixXd& latents() const { return latents_; }
  // Of the active examples alone.
  [[nodiscard]] const Eigen::MatrixXd& examples() const { return examples_; }
  [[nodiscard]] const Eigen::MatrixXd& precision() const { return precision_; }
  [[nodiscard]] const Process& process(Model model = Model::kFinal) const {
    return model == Model::kFinal ? final_ : smoothed_;
  }

  // Throws unless it has the right size and is finite.
  void require_latent(std::span<const double> latent) const;

  // Finds the cost at `fit.latent` and `fit.shift`, and its gradient by the features.
  void evaluate(Model model, std::span<const double> pose, Fit& fit) const;
  // Then finds the other derivatives.
  void differentiate(Fit& fit) const;

  // The terms that do not depend on the pose, and so the least cost that any has at this point.
  [[nodiscard]] double latent_cost(const Eigen::VectorXd& latent, double variance) const;
  // From this prior's average pose to the other's, in this one's features. It is zero for joints
  // that the other lacks. `pose` is any pose of the skeleton.
  [[nodiscard]] Eigen::VectorXd way_to(const Prior& other, Pose pose) const;
  // Gives a pose the features f(x), regardless of limits.
  void place_mean(const Eigen::VectorXd& latent, std::span<double> pose) const;

 private:
  std::vector<int> match_joints(const Skeleton& skeleton, const Style& style);

  std::weak_ptr<const Rig> rig_;
  std::vector<int> joints_;
  std::vector<Coordinate> coordinates_;
  Eigen::MatrixXd latents_;
  Eigen::MatrixXd examples_;
  Process smoothed_;
  Process final_;
  Eigen::MatrixXd precision_;
  double freedoms_ = 0;  // n
};

}  // namespace rigcast::style
