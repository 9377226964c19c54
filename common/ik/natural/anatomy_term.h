#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/anatomy.h"
#include "common/ik/core/objective.h"

namespace rigcast::ik {

// How unlikely a pose is, as a cost of the variables. It is the sum of the anatomy's tendencies,
// and of anchors that hold the posture's joints, and those that the anatomy does not know, to a
// place.
class AnatomyTerm {
 public:
  // `home` is the whole pose that a drag began in, or the seed. Unless it `relaxes`, the likeliest
  // pose is that one for as long as it meets the goals. It evaluates the objective elsewhere.
  void build(Objective& objective, std::span<const double> home, bool relaxes);
  // Moves the anchors of the joints that carry the body to where these values have them.
  void move_root_anchors(const Values& values);
  // Whether the hips should rather miss their place than tilt.
  [[nodiscard]] bool keeps_pelvis() const { return keeps_pelvis_; }

  double evaluate(const Values& values);
  // At the values last evaluated, which must be the variables' centre. Sets the lower triangle.
  void linearise(const Values& values, Eigen::VectorXd& gradient, Eigen::MatrixXd& hessian);

 private:
  struct Row {
    const Tendency* tendency = nullptr;
    double mean_rad = 0;
    double precision = 0;
    double excess_rad = 0;  // Over the mean, as last evaluated.
  };
  // It costs slope * sqrt(distance^2 + softness^2), so that a goal can always pull it loose.
  struct Anchor {
    const Variable* variable = nullptr;
    double slope = 0;
    double softness_rad = 0;
  };

  void read_home(const Anatomy& anatomy, std::span<const double> home);
  [[nodiscard]] std::vector<double> find_departures(Objective& objective) const;
  void add_rows(const Options& options, std::span<const double> departures, bool relaxes);
  void add_anchors(const Options& options);
  [[nodiscard]] double sum_of(const Tendency& tendency) const;
  [[nodiscard]] double stretch_rad(const Anchor& anchor, const Values& values) const;

  const Skeleton* skeleton_ = nullptr;
  const Variables* variables_ = nullptr;
  std::vector<const Variable*> moving_;      // For each range; null if its joint stays still.
  std::vector<Eigen::Vector3d> angles_rad_;  // For each range.
  std::vector<Eigen::Matrix3d> gains_;       // For each range, its angles by its columns.
  std::vector<Row> rows_;
  std::vector<Anchor> anchors_;
  Values anchored_;
  bool keeps_pelvis_ = false;
  std::vector<double> pull_;
  std::vector<std::pair<int, double>> entries_;
};

}  // namespace rigcast::ik
