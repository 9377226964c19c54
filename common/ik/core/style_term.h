#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/mechanism/variables.h"
#include "common/ik/style/prior.h"

namespace rigcast::ik {

// A problem's styles, and its posture with them, as one cost of the variables and the latent
// points. Its columns are those of a step, then the latent points' one after another.
class StyleTerm {
 public:
  // One style of the blend.
  struct Part {
    const StyleUse* use = nullptr;
    double share = 1;
    int first_latent = 0;
    std::vector<const Variable*> variables;  // For each coordinate; null if it stays still.
    style::Fit fit;

    [[nodiscard]] const style::Prior& prior() const { return *use->prior; }
  };

  // Keeps pointers to its first two arguments. Joints that stay still are taken from `pose`.
  void build(const Options& options, const Variables& variables, std::span<const double> pose);

  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] int latent_columns() const { return latent_columns_; }

  double evaluate(style::Model model, const Values& values, const Eigen::VectorXd& latents);

  // At the values last evaluated, which must be the variables' centre.
  void linearise(const Values& values);
  [[nodiscard]] const Eigen::VectorXd& gradient() const { return gradient_; }
  [[nodiscard]] const Eigen::MatrixXd& hessian() const { return hessian_; }  // The lower triangle.

 private:
  void align_parts();
  void add_part(Part& part);
  void add_posture(const Values& values);
  void find_gains(const Part& part);
  void add_by_columns(const Part& part, const Eigen::MatrixXd& by_features, double factor,
                      Eigen::Ref<Eigen::MatrixXd> by_columns) const;

  const Variables* variables_ = nullptr;
  std::vector<Part> parts_;
  int latent_columns_ = 0;
  Pose pose_;
  std::vector<Eigen::Matrix3d> gains_;  // For each coordinate, its features by its columns.
  Eigen::VectorXd gradient_;
  Eigen::MatrixXd hessian_;
  Eigen::MatrixXd half_mapped_;
  Eigen::MatrixXd transposed_;
  std::vector<double> pull_;
};

}  // namespace rigcast::ik
