#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/core/descent.h"
#include "common/ik/core/metric_stepper.h"
#include "common/ik/core/style_term.h"

namespace rigcast::ik {

// What styles add to the Core: a likely pose for its levels to start from, and a last stage that
// makes their answer as likely as it can while they are held. Iterations come out of `budget`.
class Styling {
 public:
  // `pose` is the seed, which the objective's variables must have too.
  void begin(Objective& objective, Descent& descent, Search search, std::span<const double> pose,
             const Cancelled& cancelled);

  // Chooses the latent points and `values`, and moves them toward the goals by likely motions.
  // It promises nothing: it is the levels that meet the goals.
  void start(Values& values, int& budget);

  // Takes only steps that lower the styles' cost and keep the stage's holds.
  void minimise(const Stage& stage, Values& values, int& budget);

  void report(std::vector<std::vector<double>>& latents) const;

 private:
  [[nodiscard]] int block_count() const { return static_cast<int>(objective_->blocks().size()); }
  [[nodiscard]] double goal_cost() const;
  Eigen::VectorBlock<Eigen::VectorXd> latent_of(const StyleTerm::Part& part);
  void take_example(const StyleTerm::Part& part, Eigen::Index example, const Values& base,
                    Values& values);
  void start_from_example(const StyleTerm::Part& part, bool takes_pose, Values& values);
  void approach(style::Model model, Values& values, int& budget);
  void descend(style::Model model, const Stage& stage, double least_gain, Values& values,
               int& budget);
  bool find_step(const Stage& stage, const Values& values, double ridge);
  void fill_rows(const Stage& stage);
  void take_step(const Values& values);
  void advance(const Values& values);
  [[nodiscard]] double predicted_gain() const;

  Objective* objective_ = nullptr;
  Descent* descent_ = nullptr;
  const Cancelled* cancelled_ = nullptr;
  Search search_ = Search::kNearest;
  bool continues_ = false;  // From latent points that the caller gave.
  StyleTerm term_;
  MetricProblem problem_;
  MetricStepper stepper_;
  Pose pose_;

  Eigen::VectorXd latents_;
  Eigen::VectorXd trial_latents_;
  Eigen::VectorXd step_;
  Eigen::VectorXd corrected_;
  Eigen::VectorXd misses_;
  Values trial_;
  Values base_;
};

}  // namespace rigcast::ik
