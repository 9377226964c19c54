#pragma once

#include <span>
#include <vector>

#include "common/ik/mechanism/ball.h"
#include "common/ik/mechanism/sampler.h"
#include "common/ik/mechanism/selection.h"
#include "common/ik/problem.h"

namespace rigcast::ik {

// The numbers of every variable, packed as Variable::value says.
using Values = std::vector<double>;

// Something that the solver moves: one number of a pose, or one quaternion.
struct Variable {
  enum class Kind { kAngle, kDistance, kRotation };

  Kind kind = Kind::kAngle;
  int joint = 0;
  int pose_offset = 0;
  int value = 0;                        // Its first number in Values.
  int column = 0;                       // Its first entry in a step, and column in a Jacobian.
  int ball = -1;                        // For a rotation.
  const JointRange* anatomy = nullptr;  // In a natural solve, if the anatomy knows it.
  Range limits;
  Range natural_range;  // For a number; a rotation's is its Ball's.
  double max_move = kUnbounded;
  double used_move = 0;    // Of that, to bring the seed within limits.
  Range range;             // What the limits, natural range and cap leave.
  double unit = 1;         // Its change for a step of 1. Steps of one length cost the same.
  double per_rad = 1;      // Its change that counts as much as a turn of one radian.
  bool periodic = false;   // A whole turn moves nothing that a goal looks at.
  bool preferred = false;  // The posture has a value for it.
  bool carries_body = false;

  [[nodiscard]] int columns() const { return kind == Kind::kRotation ? 3 : 1; }
  [[nodiscard]] int width() const { return kind == Kind::kRotation ? 4 : 1; }
};

// The space that a solve searches. Every Values that it hands out is within limits and caps.
class Variables {
 public:
  void build(const Skeleton& skeleton, const Options& options, const Selection& selection);

  [[nodiscard]] std::span<const Variable> all() const { return variables_; }
  [[nodiscard]] int columns() const { return columns_; }
  // A joint's variables follow each other, in the order of its numbers.
  [[nodiscard]] int first_of(int joint_slot) const { return first_of_joint_[joint_slot]; }
  Variable& operator[](int index) { return variables_[index]; }
  [[nodiscard]] const Ball& ball(const Variable& variable) const { return balls_[variable.ball]; }

  void set_posture(std::span<const double> pose) { load(pose, posture_); }
  // `pose` must be within limits. Natural ranges are widened to hold it.
  void set_seed(std::span<const double> pose);
  void widen_ranges(const Values& values);
  // Takes back all widening, and brings the seed within the ranges. There must be no caps.
  void narrow_ranges();
  [[nodiscard]] const Values& seed() const { return seed_; }
  // Narrows the caps about the seed to this much, until the next call or seed.
  void allow_motion(double allowance_rad);
  void load(std::span<const double> pose, Values& values) const;
  void store(const Values& values, std::span<double> pose) const;
  // Reads any pose, as nearly as limits and caps allow.
  void load_nearest(std::span<const double> pose, Values& values) const;

  // Makes `values` the point that steps start from, and bounds each entry of a step.
  void centre_on(const Values& values, std::span<double> lower, std::span<double> upper);
  // `to` may be `from`, which must be the centre.
  void advance(const Values& from, std::span<const double> step, Values& to) const;
  // The longest stride in a step: a turn in radians, or a slide in units of `slide_per_rad`.
  [[nodiscard]] double largest_motion(std::span<const double> step, double slide_per_rad) const;

  void draw(const Variable& variable, Sampler& sampler, Values& values) const;
  void reset(const Variable& variable, Values& values) const;
  // These two are for a variable that the anatomy knows. It is set as nearly as is allowed.
  static Eigen::Vector3d angles_of(const Variable& variable, const Values& values);
  void set_angles(const Variable& variable, const Eigen::Vector3d& angles_rad,
                  Values& values) const;
  void turn_toward_seed(Values& values) const;

  // The step from the centre, `values`, straight to `other`.
  void step_toward(const Values& values, const Values& other, std::span<double> step) const;

  static double distance_between(const Variable& variable, const Values& a, const Values& b);
  [[nodiscard]] double squared_distance(const Values& a, const Values& b) const;
  // Whether two poses differ by more than whole turns and a solver's inexactness.
  [[nodiscard]] bool distinct(const Values& a, const Values& b) const;

  [[nodiscard]] double posture_cost(const Values& values) const;
  // The step from the centre, `values`, down the slope of that cost to its bottom.
  void posture_pull(const Values& values, std::span<double> pull) const;

 private:
  void add_joint(const SkeletonJoint& joint, int index, const Options& options);
  void apply_settings(const Skeleton& skeleton, const Options& options, const Selection& selection);
  void apply_anatomy(const Anatomy& anatomy, const Selection& selection);
  void reset_ranges();
  void confine(Values& values) const;
  std::span<Variable> of_joint(int joint_slot);
  void step_toward(const Variable& variable, const Values& values, const Values& other,
                   std::span<double> step) const;

  std::vector<Variable> variables_;
  std::vector<int> first_of_joint_;
  std::vector<Ball> balls_;
  bool is_natural_ = false;
  int columns_ = 0;
  int width_ = 0;
  Values seed_;
  Values posture_;
};

}  // namespace rigcast::ik
