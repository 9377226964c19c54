#pragma once

#include <vector>

#include "common/ik/core/descent.h"
#include "common/ik/mechanism/sampler.h"

namespace rigcast::ik {

// Serves the levels in one step of a drag or a path, in few iterations and with a cost on motion.
//
// A level is first tried by plain descent, which is kept if it reaches cheaply. Otherwise the level
// minimises its error, not squared, plus a price for each radian from the home pose. A joint then
// moves only where it gains more than that price. So a light flap does not swing to shift a centre
// of mass, and an arm that strains at a far goal keeps a trace of the bend that it had at home,
// which decides the way that it bends when the goal comes back.
class Tracker {
 public:
  // The variables must have their seed. `home` and `last_seed`, that of the step before, are whole
  // poses. The caps are narrowed to `allowance_rad`.
  void begin(Objective& objective, Descent& descent, std::span<const double> home,
             std::span<const double> last_seed, double allowance_rad);

  // Each leaves the objective evaluated at `values`, and takes its iterations out of `budget`.
  Stop serve(const Stage& stage, Values& values, int& budget);
  // Moves toward home with what freedom the stage's holds leave, sparing the posture's joints.
  void return_home(const Stage& stage, Values& values, int& budget);

  // Whether the caps leave so little room that a few iterations find all there is.
  [[nodiscard]] bool is_small_step() const { return small_step_; }
  // Whether any joint has gone as far as the problem's own caps and speed limits let it.
  [[nodiscard]] bool is_at_a_cap(const Values& values) const;

 private:
  [[nodiscard]] bool is_beyond_caps(const Level& level) const;
  bool reach(Stage stage, Values& values, int& budget);
  Stop minimise(const Stage& stage, int iterations, Values& values, int& budget);
  void polish(const Stage& stage, Values& values, int& budget);
  void forbid_turning_back(const Values& values);
  void leave_saddle(const Stage& stage, Values& values, int& budget);
  void measure_leverage(const Stage& stage, const Values& values);
  void pose_priced_step(const Stage& stage, const Values& values, double damping);
  void pose_homeward_step(const Stage& stage, const Values& values);
  void solve_posed_step(const Stage& stage);
  bool search_homeward(const Stage& stage, Values& values);
  bool take_step(const Stage& stage, const Values& values);
  [[nodiscard]] double merit(const Stage& stage, const Values& values) const;
  [[nodiscard]] double homeward_cost(const Values& values) const;
  [[nodiscard]] bool is_met(const Level& level) const;
  [[nodiscard]] bool is_top(const Level& level) const;

  Objective* objective_ = nullptr;
  Descent* descent_ = nullptr;
  Stepper stepper_;
  Sampler sampler_;
  double allowance_rad_ = 0;
  bool small_step_ = false;
  double stride_rad_ = 0;      // The longest turn in one iteration on an unmet level.
  double homeward_share_ = 1;  // Of the way from `departure_` to `home_`.
  double leverage_ = 1;        // The most that any joint changes the level for a radian.

  Values home_;
  Values last_seed_;
  Values departure_;
  Values trial_;
  Values reached_;
  Values nudged_;
  std::vector<Eigen::Vector3d> wanted_;
  std::vector<double> damping_;
  std::vector<double> pull_;
  std::vector<double> step_;
  std::vector<double> correction_;
  Eigen::VectorXd direction_;
  Eigen::VectorXd last_descent_;
};

}  // namespace rigcast::ik
