#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/core/descent.h"
#include "common/ik/core/metric_stepper.h"
#include "common/ik/natural/anatomy_term.h"

namespace rigcast::ik {

// Weighs the goals against the anatomy. It minimises the pose's unlikelihood plus a price for each
// level's error, not squared. Such a price has a goal met exactly where any fair pose meets it.
// Where none does, the body strains toward it with the joints that help, and leaves the others at
// ease. Iterations come out of `budget`.
class Balancer {
 public:
  // The last two arguments are as for AnatomyTerm::build(). `trace` may be null.
  void begin(Objective& objective, std::span<const double> home, bool relaxes,
             std::vector<double>* trace, const Cancelled& cancelled);

  // Serves the blocks before `end_block`, and leaves the objective evaluated for those. Joints that
  // move a block which is held unmet stay still.
  void minimise(int end_block, Values& values, int& budget);
  // The same from the likely pose, whatever `values` are but for the root. It serves all blocks.
  void search(Values& values, int& budget);
  // Has later calls price errors so high that they keep any goal that is met.
  void insist() { firmness_ = kFirmness; }
  [[nodiscard]] bool keeps_pelvis() const { return term_.keeps_pelvis(); }

 private:
  static constexpr double kFirmness = 20;

  void place_body(Values& values, int& budget);
  void take_angles(double share_of_likely, Values& values);
  bool bend_straight_limbs(Values& values);
  void keep_if_better(Values& values, int& budget);
  void descend(Values& values, int& budget);
  void pose_step(const Values& values);
  void pose_rows();
  bool solve_step(double ridge);
  bool revise_clearances();
  double take_step(const Values& values);
  double merit(const Values& values);
  void read_residuals(Eigen::VectorXd& residuals) const;
  [[nodiscard]] double price_of(const Eigen::VectorXd& residuals) const;
  [[nodiscard]] double level_price(std::size_t level) const;
  [[nodiscard]] double level_error(const Level& level, const Eigen::VectorXd& residuals) const;

  Objective* objective_ = nullptr;
  std::vector<double>* trace_ = nullptr;
  const Cancelled* cancelled_ = nullptr;
  AnatomyTerm term_;
  MetricProblem problem_;
  MetricStepper stepper_;
  int end_block_ = 0;
  double firmness_ = 1;
  bool moves_root_only_ = false;

  Eigen::MatrixXd prior_hessian_;
  Eigen::MatrixXd jacobian_;     // J', with every clearance row, whether or not it is active.
  Eigen::VectorXd residuals_;    // Where the step starts. A clearance's is its room, if it has any.
  Eigen::VectorXd forces_;       // What the last step's rows exerted; empty at first.
  std::vector<bool> is_active_;  // For each clearance row.
  Eigen::VectorXd step_;
  Eigen::VectorXd corrected_;
  Eigen::VectorXd predicted_;
  Eigen::VectorXd found_;
  Values trial_;
  Values other_;
};

}  // namespace rigcast::ik
